#include "outlet.hpp"

#include <fmt/format.h>
#include <mqtt_protocol.h>

namespace mqtt {
namespace {

constexpr std::string_view template_start = "{{";

void check_topic(std::string_view topic) {
  if (topic.empty()) throw oort::Error("the topic is empty");
  if (!is_mqtt_text(topic) ||
      mosquitto_pub_topic_check2(topic.data(), topic.size()) != MOSQ_ERR_SUCCESS) {
    const bool has_wildcard = topic.find_first_of("+#") != std::string_view::npos;
    throw oort::Error(fmt::format("the topic {:?} {}", topic,
                                  has_wildcard ? "has a wildcard (+ or #), which only filters may"
                                               : "is too long or has a control character"));
  }
}

size_t with_length_prefix(size_t size) {
  size_t total = size + 1;
  while ((size >>= 7U) != 0) ++total;
  return total;
}

/// libmosquitto's own count falls a few bytes short, and the broker would then hang up.
void check_size(const Publication& publication, const Welcome& welcome) {
  size_t body = sizeof(uint16_t) + publication.topic.size() + publication.payload.size();
  if (publication.qos > 0) body += sizeof(uint16_t);
  if (welcome.version == Version::v5) body += with_length_prefix(publication.properties.size());
  const size_t size = 1 + with_length_prefix(body);
  const size_t limit =
      std::min<size_t>(welcome.maximum_packet_size, 1 + with_length_prefix(MQTT_MAX_PAYLOAD));
  if (size > limit) {
    throw oort::Error(
        fmt::format("its packet has {} bytes, and the broker takes at most {}", size, limit));
  }
}

}  // namespace

Outlet::Outlet(Config config, Places places, oort::SinkHost host)
    : config_(std::move(config)),
      places_(places),
      host_(host),
      topic_varies_(config_.topic.find(template_start) != std::string::npos) {
  if (!config_.topic.starts_with(template_start)) {
    check_topic(config_.topic.substr(0, config_.topic.find(template_start)));
  }
  Properties().add_users(*config_.properties);
}

void Outlet::open(const Welcome& welcome) const {
  if (qos() > welcome.maximum_qos) {
    host_.down(oort::Error(fmt::format("the broker takes QoS {} at most", welcome.maximum_qos)));
  } else if (config_.retained && welcome.retain_available == 0) {
    host_.down(oort::Error("the broker does not retain messages"));
  } else {
    host_.up();
  }
}

int Outlet::publish(const oort::Message& message, Client& client) {
  topic_ = message.setting(places_.topic, config_.topic);
  if (topic_ != config_.topic) check_topic(topic_);
  Properties properties;
  if (client.welcome()->version == Version::v5) {
    properties.add_users(message.settings != nullptr ? message.settings[places_.properties]
                                                     : *config_.properties);
    properties.add_user("message-id",
                        fmt::format("{:016x}{:016x}", message.id.origin, message.id.sequence));
  }
  const Publication publication{topic_, message.text(), qos(), config_.retained, properties};
  check_size(publication, *client.welcome());
  return client.publish(publication);
}

oort::Delivery Outlet::outcome(int reason) const {
  if (reason < MQTT_RC_UNSPECIFIED) return oort::Delivery::delivered();
  std::string text = "the broker refused the message: " + describe_reason(reason);
  switch (reason) {
    case MQTT_RC_PACKET_TOO_LARGE:
    case MQTT_RC_PAYLOAD_FORMAT_INVALID:
      return oort::Delivery::rejected(text);
    case MQTT_RC_TOPIC_NAME_INVALID:
      return topic_varies_ ? oort::Delivery::rejected(text) : oort::Delivery::busy(text);
    case MQTT_RC_NOT_AUTHORIZED:
      return topic_varies_ ? oort::Delivery::retry(text) : oort::Delivery::busy(text);
    case MQTT_RC_QUOTA_EXCEEDED:
    case MQTT_RC_PACKET_ID_IN_USE:
      return oort::Delivery::busy(text);
    default:
      return oort::Delivery::retry(text);
  }
}

}  // namespace mqtt
