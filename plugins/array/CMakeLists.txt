oort_add_plugin(array SOURCES array.cpp building.cpp sets.cpp)
