oort_add_plugin(log SOURCES log.cpp)
