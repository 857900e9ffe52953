#pragma once

#include "client_id.hpp"
#include "connection.hpp"
#include "inbox.hpp"
#include "subscription.hpp"

namespace mqtt {

/// Subscribes to topics, on a connection of its own, and acknowledges messages once they are done.
class Source final : Connection::Listener {
 public:
  struct Config : ConnectionConfig {
    std::string server = "tcp://127.0.0.1:1883";
    std::string filters;
    int64_t qos = 1;
    bool keeps_session = true;
    std::optional<int64_t> session_expiry_seconds;
    std::string end_marker;
  };
  static constexpr auto settings = std::tuple_cat(
      oort::settings(
          oort::optional("server", &Config::server, "Address of the broker").address(),
          oort::required("datasource", &Config::filters, "Topic filters, separated by commas")
              .address(),
          oort::optional("qos", &Config::qos, "Quality of service; 2 subscribes at 1")
              .between(0, 2),
          oort::optional("enableClientSession", &Config::keeps_session,
                         "Have the broker keep messages while the stream is not connected"),
          oort::optional("sessionExpiryIntervalSeconds", &Config::session_expiry_seconds,
                         "How long an MQTT 5 broker keeps them: a week, or a minute with $share")
              .between(0, UINT32_MAX),
          oort::optional("eofMessage", &Config::end_marker,
                         "A payload that ends the stream, in base64")),
      connection_settings);

  Source(const Config& config, oort::SourceHost host);

  [[nodiscard]] uint32_t flags() const;
  void connect(std::string_view position);
  void disconnect();
  void resume();
  void done(uint64_t token);
  void retire(std::string_view position);

 private:
  /// What lasts for one connection.
  struct Progress {
    std::string unsaved_position;
    bool up = false;
    bool host_has_room = true;
    bool owes_acknowledgement = false;
    bool saw_end_marker = false;
    uint64_t awaited_token = 0;
  };

  std::string client_id(const Position& position);

  void on_connected(Client& client) override;
  void on_subscribed(int grant) override;
  void on_unsubscribed() override;
  void on_message(const mosquitto_message& message, const mosquitto_property* properties) override;
  [[nodiscard]] bool has_room() const override;
  void on_burst_end() override;

  oort::SourceHost host_;
  Broker broker_;
  Filters filters_;
  int qos_;
  std::string end_marker_;
  Session session_;
  std::optional<ClientIdClaim> claim_;
  Inbox inbox_;
  uint64_t last_token_ = 0;
  Progress progress_;
  std::optional<Subscription> subscription_;  // None while retiring.
  std::optional<Connection> connection_;
};

}  // namespace mqtt
