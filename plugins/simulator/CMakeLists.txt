oort_add_plugin(simulator SOURCES simulator.cpp)
