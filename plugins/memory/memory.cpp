#include "sink.hpp"
#include "source.hpp"

OORT_PLUGIN("memory", OORT_VERSION,
            oort::source<memory::Source>("memory", "Reads the rows that rules send to a topic"),
            oort::sink<memory::Sink>("memory", "Sends rows to other rules, through a topic"));
