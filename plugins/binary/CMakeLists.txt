oort_add_plugin(binary SOURCES binary.cpp)
