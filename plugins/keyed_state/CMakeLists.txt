find_package(absl REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

oort_add_plugin(keyed_state
  SOURCES keyed_state.cpp state_file.cpp ../convert/cast.cpp
  LIBRARIES absl::strings PkgConfig::utf8proc SQLite::SQLite3)
