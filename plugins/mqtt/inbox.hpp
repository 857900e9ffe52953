#pragma once

#include <mosquitto.h>

#include <vector>

#include "oort/source.hpp"

namespace mqtt {

/// Gathers the messages of one burst in the host's arena.
class Inbox {
 public:
  /// `filters` names the origin of a burst that has several topics.
  Inbox(oort::SourceHost host, std::string filters);

  void add(const mosquitto_message& message, const mosquitto_property* properties);
  [[nodiscard]] bool empty() const { return messages_.empty(); }
  [[nodiscard]] bool full() const;

  /// What has been added, to be pushed at once. The inbox is then empty.
  oort::Input take();
  void clear();

 private:
  oort::Value payload_of(const mosquitto_message& message, oort::Arena arena);
  oort::Value meta_of(const mosquitto_message& message, const mosquitto_property* properties,
                      oort::Arena arena);

  oort::SourceHost host_;
  std::string filters_;
  int64_t largest_payload_;
  std::vector<oort_message> messages_;
  size_t bytes_ = 0;
  std::string_view topic_;  // Of the latest message.
  bool several_topics_ = false;
};

}  // namespace mqtt
