find_package(absl REQUIRED)
pkg_check_modules(string_libraries REQUIRED IMPORTED_TARGET libutf8proc re2)
oort_add_plugin(string
  SOURCES characters.cpp regex.cpp string.cpp
  LIBRARIES PkgConfig::string_libraries absl::strings)
