#pragma once

#include "client.hpp"
#include "oort/sink.hpp"

namespace mqtt {

/// One sink's side of a connection that it may share: what it publishes, and who hears the answers.
class Outlet {
 public:
  struct Config {
    std::string topic;
    int64_t qos = 1;
    bool retained = false;
    oort::OwnedValue properties;
  };
  /// Where the settings that may vary lie among a message's.
  struct Places {
    size_t topic;
    size_t properties;
  };

  /// Throws if the settings could suit no message.
  Outlet(Config config, Places places, oort::SinkHost host);

  [[nodiscard]] const oort::SinkHost& host() const { return host_; }
  [[nodiscard]] int qos() const { return static_cast<int>(config_.qos); }

  /// Reports the link up, or else down if the broker cannot do what the settings ask.
  void open(const Welcome& welcome) const;

  /// Queues the message, and returns its packet id. An invalid Error says that it can never be
  /// sent.
  int publish(const oort::Message& message, Client& client);

  /// What the broker's reason code means for the message.
  [[nodiscard]] oort::Delivery outcome(int reason) const;

 private:
  Config config_;
  Places places_;
  oort::SinkHost host_;
  bool topic_varies_;
  std::string topic_;  // Of the message at hand.
};

}  // namespace mqtt
