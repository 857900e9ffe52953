find_package(absl REQUIRED)
find_package(simdjson REQUIRED)

oort_add_plugin(delimited
  SOURCES
    decoder.cpp delimited.cpp encoder.cpp numbers.cpp records.cpp splitter.cpp survey.cpp
    ../json/writer.cpp
  LIBRARIES absl::strings simdjson::simdjson)
