#include "subscription.hpp"

#include <fmt/format.h>
#include <mqtt_protocol.h>

#include <algorithm>
#include <sstream>

namespace mqtt {
namespace {

bool contains(const Filters& filters, const std::string& filter) {
  return std::ranges::find(filters, filter) != filters.end();
}

/// Permissions and quotas may change; what a broker supports does not.
oort_status status_of_refusal(int reason) {
  const bool lasting = reason == MQTT_RC_TOPIC_FILTER_INVALID ||
                       reason == MQTT_RC_SHARED_SUBS_NOT_SUPPORTED ||
                       reason == MQTT_RC_WILDCARD_SUBS_NOT_SUPPORTED;
  return lasting ? OORT_INVALID : OORT_UNAVAILABLE;
}

}  // namespace

// A line for the client id, and one for each filter. Neither may hold a control character.
std::string Position::text() const {
  return fmt::format("{}\n{}", client_id, fmt::join(filters, "\n"));
}

Position Position::parse(std::string_view text) {
  Position position;
  std::istringstream lines{std::string(text)};
  std::getline(lines, position.client_id);
  for (std::string filter; std::getline(lines, filter);) position.filters.push_back(filter);
  return position;
}

Subscription::Subscription(oort::Host logger, Filters wanted, Filters earlier, int qos)
    : logger_(logger), wanted_(std::move(wanted)), earlier_(std::move(earlier)), qos_(qos) {}

void Subscription::request(Client& client) {
  const Welcome& welcome = *client.welcome();
  for (const std::string& filter : wanted_) {
    client.subscribe(filter, qos_);
    ++requests_;
  }
  for (const std::string& filter : earlier_) {
    if (!contains(wanted_, filter)) {
      client.unsubscribe(filter);
      ++requests_;
    } else if (welcome.session_present && welcome.version != Version::v5) {
      replaying_.push_back(filter);
    }
  }
}

void Subscription::on_subscribed(int grant) {
  const std::string& filter = wanted_.at(granted_++);
  if (grant >= MQTT_RC_UNSPECIFIED) {
    throw oort::Error(fmt::format("the broker refused the subscription to {:?}: {}", filter,
                                  describe_reason(grant)),
                      status_of_refusal(grant));
  }
  ++answers_;
  if (grant < qos_) {
    logger_.log(OORT_LOG_WARNING,
                fmt::format("the broker grants {:?} only QoS 0, so messages can be lost", filter));
  }
}

bool Subscription::admits(const mosquitto_message& message) {
  if (!matches_any(wanted_, message.topic)) {
    if (!std::exchange(warned_, true)) {
      logger_.log(
          OORT_LOG_WARNING,
          fmt::format("skipping messages that match none of the stream's filters, as on {:?}",
                      std::string_view(message.topic)));
    }
    return false;
  }
  if (!message.retain) return true;
  // One that comes ahead of the answers was still queued, so the first round was never finished.
  if (granted_ == 0) replaying_.clear();
  return !matches_any(replaying_, message.topic);
}

}  // namespace mqtt
