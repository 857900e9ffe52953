#pragma once

#include "client.hpp"
#include "filters.hpp"

namespace mqtt {

/// What a source knows of its session on the broker, and keeps as its position.
struct Position {
  /// An empty text gives an empty position.
  static Position parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  std::string client_id;
  Filters filters;
};

/// Brings a session's filters in line with a stream's, on one connection.
///
/// It subscribes even when the session is resumed: an attempt that was cut short leaves a session
/// with no filters, and trusting that one would leave the stream deaf for good.
class Subscription {
 public:
  /// `earlier` are the filters that the session is known to have had.
  Subscription(oort::Host logger, Filters wanted, Filters earlier, int qos);

  void request(Client& client);
  /// Throws if the broker refused.
  void on_subscribed(int grant);
  void on_unsubscribed() { ++answers_; }
  /// Whether the broker has answered every request.
  [[nodiscard]] bool settled() const { return requests_ > 0 && answers_ == requests_; }

  /// False for what is left over from other filters, and for retained messages that were had
  /// before.
  bool admits(const mosquitto_message& message);

 private:
  oort::Host logger_;
  Filters wanted_;
  Filters earlier_;
  int qos_;
  Filters replaying_;  // Those whose retained messages the broker sends a second time.
  size_t requests_ = 0;
  size_t answers_ = 0;
  size_t granted_ = 0;
  bool warned_ = false;
};

}  // namespace mqtt
