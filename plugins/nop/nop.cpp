#include <limits>

#include "oort/sink.hpp"

namespace {

/// Discards each message.
class NopSink {
 public:
  struct Config {
    bool log = false;
  };
  static constexpr auto settings =
      oort::settings(oort::optional("log", &Config::log, "Write each message to the log"));

  NopSink(Config config, oort::SinkHost host) : config_(config), host_(host) {}

  /// Nothing needs encoding unless it is logged.
  [[nodiscard]] uint32_t flags() const { return config_.log ? 0 : OORT_SINK_TAKES_ROWS; }
  [[nodiscard]] static uint32_t window() { return std::numeric_limits<uint32_t>::max(); }
  void connect() { host_.up(); }
  void disconnect() {}

  void send(const oort::Shipment& shipment) {
    if (config_.log) {
      for (const oort::Message& message : shipment.messages) {
        host_.log(OORT_LOG_INFO, message.text());
      }
    }
    host_.answer(shipment.ticket, shipment.messages.size(), oort::Delivery::delivered());
  }

 private:
  Config config_;
  oort::SinkHost host_;
};

}  // namespace

OORT_PLUGIN("nop", OORT_VERSION, oort::sink<NopSink>("nop", "Discards each message"));
