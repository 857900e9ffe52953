find_package(absl REQUIRED)
pkg_check_modules(convert_libraries REQUIRED IMPORTED_TARGET libutf8proc libzstd zlib)
oort_add_plugin(convert
  SOURCES cast.cpp compression.cpp convert.cpp
  LIBRARIES absl::strings PkgConfig::convert_libraries)
