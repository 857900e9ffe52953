#include "inbox.hpp"

#include <fmt/format.h>

#include "properties.hpp"

namespace mqtt {

using oort::Value;

Inbox::Inbox(oort::SourceHost host, std::string filters)
    : host_(host),
      filters_(std::move(filters)),
      largest_payload_(host.property("maxMessageBytes").as.integer) {}

void Inbox::add(const mosquitto_message& message, const mosquitto_property* properties) {
  const oort::Arena arena = host_.arena();
  if (const std::string_view topic = message.topic; topic != topic_) {
    several_topics_ = !empty();
    topic_ = arena.copy(topic);
    bytes_ += topic.size();
  }
  messages_.push_back({payload_of(message, arena), meta_of(message, properties, arena), 0});
}

bool Inbox::full() const {
  constexpr size_t enough_bytes = size_t{1} << 20U;
  return bytes_ >= enough_bytes;
}

oort::Input Inbox::take() {
  const oort::Input input{.messages = host_.arena().copy<oort_message>(messages_),
                          .origin = several_topics_ ? filters_ : topic_};
  clear();
  return input;
}

void Inbox::clear() {
  messages_.clear();
  bytes_ = 0;
  topic_ = {};
  several_topics_ = false;
}

Value Inbox::payload_of(const mosquitto_message& message, oort::Arena arena) {
  if (message.payloadlen > largest_payload_) {
    return arena.error(fmt::format("the message has {} bytes, and maxMessageBytes is {}",
                                   message.payloadlen, largest_payload_));
  }
  bytes_ += message.payloadlen;
  return arena.bytes(std::string_view(static_cast<char*>(message.payload), message.payloadlen));
}

Value Inbox::meta_of(const mosquitto_message& message, const mosquitto_property* properties,
                     oort::Arena arena) {
  std::array<oort::Member, 5> members{{{"topic", Value::string(topic_)},
                                       {"qos", Value::integer(message.qos)},
                                       {"messageId", Value::integer(message.mid)}}};
  size_t count = 3;
  if (const Value user = user_properties(properties, arena); !user.is_missing()) {
    members[count++] = {"properties", user};
    if (const Value trace = user.find("traceparent"); !trace.is_missing()) {
      members[count++] = {"traceId", trace};
    }
  }
  return arena.object(std::span(members).first(count));
}

}  // namespace mqtt
