oort_add_plugin(aggregate SOURCES aggregate.cpp)
