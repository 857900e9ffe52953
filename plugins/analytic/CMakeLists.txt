oort_add_plugin(analytic SOURCES analytic.cpp)
