// The properties of MQTT 5 packets.
#pragma once

#include <mosquitto.h>

#include <string>

#include "oort/arena.hpp"

namespace mqtt {

/// A list of properties to send.
class Properties {
 public:
  Properties() = default;
  Properties(const Properties&) = delete;
  Properties& operator=(const Properties&) = delete;
  ~Properties() { mosquitto_property_free_all(&list_); }

  void add_session_expiry(uint32_t seconds);
  /// Throws an invalid Error if MQTT does not allow the name or the value.
  void add_user(const std::string& name, const std::string& value);
  /// Adds each member of an object, as text. Throws an invalid Error if it cannot.
  void add_users(const oort::Value& object);

  [[nodiscard]] const mosquitto_property* list() const { return list_; }
  /// How many bytes they take in a packet.
  [[nodiscard]] size_t size() const { return size_; }

 private:
  mosquitto_property* list_ = nullptr;
  size_t size_ = 0;
};

/// The user properties as an object, in which the last of a name counts; missing if there are none.
oort::Value user_properties(const mosquitto_property* list, oort::Arena arena);

}  // namespace mqtt
