pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

oort_add_plugin(file
  SOURCES
    descriptor.cpp file.cpp
    disposal.cpp format.cpp position.cpp reader.cpp source.cpp
    group.cpp output.cpp seam.cpp sink.cpp
  LIBRARIES PkgConfig::xxhash)
