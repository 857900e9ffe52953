oort_add_plugin(memory SOURCES memory.cpp row_kind.cpp sink.cpp source.cpp topic.cpp)
