#pragma once

#include "publisher.hpp"

namespace mqtt {

/// Publishes messages, on a connection that it shares with the sinks that would make the same one.
class Sink {
 public:
  struct Config : ConnectionConfig, Outlet::Config {
    std::string server;
  };
  static constexpr auto settings = std::tuple_cat(
      oort::settings(
          oort::required("server", &Config::server, "Address of the broker").address(),
          oort::required("topic", &Config::topic, "Topic to publish to").address().per_message(),
          oort::optional("qos", &Config::qos, "Quality of service").between(0, 2),
          oort::optional("retained", &Config::retained,
                         "Have the broker keep a topic's last message for new subscribers"),
          oort::optional("properties", &Config::properties, "User properties, under MQTT 5")
              .per_message()),
      connection_settings);

  Sink(const Config& config, oort::SinkHost host);

  [[nodiscard]] static uint32_t window() { return Publisher::most_in_flight; }
  void connect();
  void disconnect();
  void send(const oort::Shipment& shipment);

 private:
  Broker broker_;
  std::string client_id_;
  bool exactly_once_;
  std::string key_;
  Outlet outlet_;
  oort::Shared<Publisher> publisher_;
};

}  // namespace mqtt
