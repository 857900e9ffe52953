find_package(absl REQUIRED)
oort_add_plugin(time SOURCES time.cpp LIBRARIES absl::time)
