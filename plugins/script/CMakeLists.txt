find_package(Threads REQUIRED)
pkg_check_modules(mozjs REQUIRED IMPORTED_TARGET mozjs-102)

oort_add_plugin(script
  SOURCES engine.cpp script.cpp values.cpp worker.cpp
  LIBRARIES PkgConfig::mozjs Threads::Threads)

# SpiderMonkey cannot start again once it has been shut down, so it stays until the process exits.
target_link_options(oort_plugin_script PRIVATE LINKER:-z,nodelete)
