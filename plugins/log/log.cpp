#include <string>

#include "oort/sink.hpp"

namespace {

/// Writes each message to the host's log.
class LogSink {
 public:
  explicit LogSink(oort::Host host)
      : host_(host),
        prefix_("sink result for rule " + std::string(host.property("rule").text()) + ": ") {}

  oort::Delivery send(const oort::Message& message) {
    host_.log(OORT_LOG_INFO, prefix_ + std::string(message.text()));
    return oort::Delivery::delivered();
  }

 private:
  oort::Host host_;
  std::string prefix_;
};

}  // namespace

OORT_PLUGIN("log", OORT_VERSION, oort::sink<LogSink>("log", "Writes each message to the log"));
