oort_add_plugin(general SOURCES general.cpp)
