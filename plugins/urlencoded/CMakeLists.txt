find_package(absl REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(simdjson REQUIRED)

oort_add_plugin(urlencoded
  SOURCES urlencoded.cpp ../json/writer.cpp
  LIBRARIES absl::strings Boost::url simdjson::simdjson)
