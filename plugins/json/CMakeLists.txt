find_package(absl REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(simdjson REQUIRED)

oort_add_plugin(json
  SOURCES decoder.cpp json.cpp parser.cpp run_parser.cpp scanner.cpp splitter.cpp writer.cpp
  LIBRARIES absl::strings Boost::headers simdjson::simdjson)
