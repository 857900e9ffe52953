oort_add_plugin(nop SOURCES nop.cpp)
