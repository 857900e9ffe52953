#include "broker.hpp"

#include <fmt/format.h>

#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "tls.hpp"

namespace mqtt {
namespace {

namespace urls = boost::urls;

constexpr uint16_t plain_port = 1883;
constexpr uint16_t tls_port = 8883;

/// Boost.URL lets a number that is too large wrap around.
bool has_valid_port(const urls::url_view& url) {
  const uint16_t number = url.port_number();
  return !url.has_port() || (number != 0 && url.port() == std::to_string(number));
}

urls::url parse(std::string_view text) {
  const bool has_scheme = text.find("://") != std::string_view::npos;
  const std::string whole = fmt::format("{}{}", has_scheme ? "" : "tcp://", text);
  const auto parsed = urls::parse_absolute_uri(whole);
  if (!parsed || parsed->encoded_host().empty() || parsed->has_query() ||
      parsed->encoded_path().size() > 1 || !has_valid_port(*parsed)) {
    throw oort::Error(
        "server must look like tcp://host:1883 or ssl://[2001:db8::1]:8883, "
        "with any user:password@ before the host percent-encoded");
  }
  return urls::url(*parsed).normalize_scheme();
}

bool uses_tls(std::string_view scheme) {
  if (scheme == "tcp" || scheme == "mqtt") return false;
  if (scheme == "ssl" || scheme == "tls" || scheme == "mqtts") return true;
  throw oort::Error(fmt::format(
      "server has the scheme {}, but only tcp, mqtt, ssl, tls and mqtts are supported", scheme));
}

Version version_named(std::string_view name) {
  if (name == "5") return Version::v5;
  return name == "3.1" ? Version::v3_1 : Version::v3_1_1;
}

}  // namespace

Broker::Broker(std::string_view url, const ConnectionConfig& config,
               std::vector<Version> default_versions, const oort::Host& logger)
    : versions(std::move(default_versions)),
      keep_alive(std::chrono::ceil<std::chrono::seconds>(config.keep_alive)) {
  const urls::url server = parse(url);
  if (uses_tls(server.scheme())) tls = config;
  host = server.host_address();
  host_is_address = server.host_type() != urls::host_type::name;
  port = tls ? tls_port : plain_port;
  if (server.has_port()) port = server.port_number();
  name = fmt::format("{}:{}", server.host(), port);

  if (!config.protocol_version.empty()) versions = {version_named(config.protocol_version)};
  username = config.username.empty() ? server.user() : config.username;
  password = config.password.empty() ? server.password() : config.password;
  if (!is_mqtt_text(username) || !is_mqtt_text(config.client_id)) {
    throw oort::Error("username and clientid must be text without control characters");
  }
  if (username.empty() && !password.empty() && versions.back() != Version::v5) {
    throw oort::Error("a password needs a username, unless protocolVersion is 5");
  }

  if (tls) {
    check_tls(*tls);
  } else if (has_certificates(config)) {
    logger.log(OORT_LOG_WARNING,
               fmt::format("the link to {} is not encrypted: its certificates need ssl://", name));
  }
}

bool is_mqtt_text(std::string_view text) {
  return text.empty() ||
         (text.size() <= UINT16_MAX &&
          mosquitto_validate_utf8(text.data(), static_cast<int>(text.size())) == MOSQ_ERR_SUCCESS);
}

}  // namespace mqtt
