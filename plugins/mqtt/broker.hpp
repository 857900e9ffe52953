#pragma once

#include <mosquitto.h>

#include <optional>
#include <vector>

#include "oort/host.hpp"
#include "settings.hpp"

namespace mqtt {

enum class Version { v3_1 = MQTT_PROTOCOL_V31, v3_1_1 = MQTT_PROTOCOL_V311, v5 = MQTT_PROTOCOL_V5 };

/// Where a broker is, and how to log in to it.
struct Broker {
  /// Checks the settings, and does no I/O. No error repeats `url`, which may hold a password.
  Broker(std::string_view url, const ConnectionConfig& config,
         std::vector<Version> default_versions, const oort::Host& logger);

  std::string name;  // Host and port.
  std::string host;
  uint16_t port = 0;
  bool host_is_address = false;
  std::optional<TlsConfig> tls;
  std::vector<Version> versions;  // To be tried in this order.
  std::string username;
  std::string password;
  std::chrono::seconds keep_alive;
};

/// Whether MQTT allows the text in a name, a topic or a property.
bool is_mqtt_text(std::string_view text);

}  // namespace mqtt
