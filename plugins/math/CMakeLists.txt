oort_add_plugin(math SOURCES math.cpp radix.cpp rounding.cpp)
