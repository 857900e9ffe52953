// The settings that sources and sinks have in common.
#pragma once

#include <chrono>
#include <string>

#include "oort/pack.hpp"
#include "oort/settings.hpp"

namespace mqtt {

struct TlsConfig {
  std::string roots_path;
  std::string roots_raw;
  std::string certificate_path;
  std::string certificate_raw;
  std::string key_path;
  std::string key_raw;
  std::string minimum_version = "tls1.2";
  bool skip_verification = false;
};

struct ConnectionConfig : TlsConfig {
  std::string protocol_version;
  std::string client_id;
  std::string username;
  std::string password;
  std::chrono::milliseconds keep_alive = std::chrono::seconds(20);
};

inline constexpr auto connection_settings = oort::settings(
    oort::optional("protocolVersion", &ConnectionConfig::protocol_version,
                   "MQTT version. Without it, sources try 5 and then 3.1.1, and sinks use 3.1.1")
        .one_of("3.1|3.1.1|4|5"),
    oort::optional("clientid", &ConnectionConfig::client_id, "Client id; or else one is made"),
    oort::optional("username", &ConnectionConfig::username, "Name to log in with"),
    oort::optional("password", &ConnectionConfig::password, "Password to log in with").secret(),
    oort::optional("keepAlive", &ConnectionConfig::keep_alive,
                   "Time without traffic after which the broker is pinged")
        .between(5'000, 65'535'000),
    oort::optional("rootCaPath", &TlsConfig::roots_path,
                   "PEM file of the authorities to trust, in place of the system's"),
    oort::optional("rootCARaw", &TlsConfig::roots_raw, "The content of rootCaPath, in base64"),
    oort::optional("certificationPath", &TlsConfig::certificate_path,
                   "PEM file of the client's certificate and its chain"),
    oort::optional("certificationRaw", &TlsConfig::certificate_raw,
                   "The content of certificationPath, in base64"),
    oort::optional("privateKeyPath", &TlsConfig::key_path, "PEM file of the client's private key"),
    oort::optional("privateKeyRaw", &TlsConfig::key_raw, "The content of privateKeyPath, in base64")
        .secret(),
    oort::optional("tlsMinVersion", &TlsConfig::minimum_version, "Oldest TLS version to accept")
        .one_of("tls1.0|tls1.1|tls1.2|tls1.3"),
    oort::optional("insecureSkipVerify", &TlsConfig::skip_verification,
                   "Accept any certificate, and so any impostor"));

/// The values of all these settings, in a text that differs whenever one of them does.
inline std::string summarise(const ConnectionConfig& config) {
  oort::OwnedArena memory;
  oort::Packer summary(memory);
  std::apply(
      [&](auto... each) { (summary.value(decltype(each)::Type::show(config.*each.member)), ...); },
      connection_settings);
  return std::string(summary.finish());
}

}  // namespace mqtt
