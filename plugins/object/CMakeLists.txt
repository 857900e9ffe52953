find_package(absl REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

oort_add_plugin(object
  SOURCES json_functions.cpp object.cpp path.cpp path_parser.cpp selection.cpp
          ../json/parser.cpp ../json/writer.cpp
  LIBRARIES absl::function_ref absl::strings PkgConfig::re2 simdjson::simdjson)
