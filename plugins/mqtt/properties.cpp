#include "properties.hpp"

#include <fmt/format.h>
#include <mqtt_protocol.h>

#include <unordered_map>
#include <vector>

#include "broker.hpp"
#include "handle.hpp"
#include "oort/text.hpp"

namespace mqtt {
namespace {

void check_memory(int status) {
  if (status != MOSQ_ERR_SUCCESS) throw std::bad_alloc();
}

}  // namespace

void Properties::add_session_expiry(uint32_t seconds) {
  check_memory(mosquitto_property_add_int32(&list_, MQTT_PROP_SESSION_EXPIRY_INTERVAL, seconds));
  size_ += 1 + sizeof seconds;
}

void Properties::add_user(const std::string& name, const std::string& value) {
  if (!is_mqtt_text(name) || !is_mqtt_text(value)) {
    throw oort::Error(fmt::format("property {:?} is too long or has a control character", name));
  }
  check_memory(mosquitto_property_add_string_pair(&list_, MQTT_PROP_USER_PROPERTY, name.c_str(),
                                                  value.c_str()));
  size_ += 1 + 2 * sizeof(uint16_t) + name.size() + value.size();
}

void Properties::add_users(const oort::Value& object) {
  if (object.is_null()) return;
  if (!object.is_object()) {
    throw oort::Error(fmt::format("properties must be an object, not {}", object.type_name()));
  }
  oort::OwnedArena scratch;
  for (const oort::Member& member : object.members()) {
    const auto text = oort::to_text(member.content(), scratch);
    if (!text) {
      throw oort::Error(fmt::format("property {:?} must be text, not {}", member.name(),
                                    member.content().type_name()));
    }
    add_user(std::string(member.name()), std::string(*text));
  }
}

oort::Value user_properties(const mosquitto_property* list, oort::Arena arena) {
  if (list == nullptr) return {};
  const auto take = [&](char* allocated) {
    const Handle<char, free> text(allocated);
    return arena.copy(std::string_view(text.get()));
  };
  std::vector<oort::Member> members;
  std::unordered_map<std::string_view, size_t> places;
  char* name = nullptr;
  char* value = nullptr;
  while ((list = mosquitto_property_read_string_pair(list, MQTT_PROP_USER_PROPERTY, &name, &value,
                                                     !members.empty())) != nullptr) {
    const oort::Member member(take(name), oort::Value::string(take(value)));
    const auto [place, is_new] = places.emplace(member.name(), members.size());
    (is_new ? members.emplace_back() : members[place->second]) = member;
  }
  return members.empty() ? oort::Value() : arena.object(members);
}

}  // namespace mqtt
