#include "sink.hpp"
#include "source.hpp"

OORT_PLUGIN("mqtt", OORT_VERSION,
            oort::source<mqtt::Source>("mqtt", "Subscribes to topics on an MQTT broker"),
            oort::sink<mqtt::Sink>("mqtt", "Publishes to an MQTT broker"));
