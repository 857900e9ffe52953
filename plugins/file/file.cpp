#include "sink.hpp"
#include "source.hpp"

OORT_PLUGIN("file", OORT_VERSION,
            oort::source<file::Source>("file", "Reads a file, a pipe or standard input"),
            oort::sink<file::Sink>("file", "Appends to files or to standard output"));
