#include "source.hpp"

#include <fmt/format.h>

#include "encoding.hpp"

namespace mqtt {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds long_expiry = std::chrono::weeks(1);
/// A member of a group goes on getting its share of the messages while it is away.
constexpr std::chrono::seconds shared_expiry = 1min;
constexpr auto longest_farewell = 1s;

Session session_for(const Source::Config& config, const Filters& filters, const oort::Host& host) {
  if (!config.keeps_session || host.property("node").is_missing()) return {random_client_id()};
  const auto usual_expiry = std::ranges::any_of(filters, is_shared) ? shared_expiry : long_expiry;
  return {stable_client_id(instance_name(host)), true,
          static_cast<uint32_t>(config.session_expiry_seconds.value_or(usual_expiry.count()))};
}

}  // namespace

Source::Source(const Config& config, oort::SourceHost host)
    : host_(host),
      broker_(config.server, config, {Version::v5, Version::v3_1_1}, host),
      filters_(parse_filters(config.filters)),
      // At QoS 2 libmosquitto acknowledges a message before it hands it over.
      qos_(std::min(static_cast<int>(config.qos), 1)),
      end_marker_(oort::within("eofMessage", [&] { return from_base64(config.end_marker); })),
      session_(session_for(config, filters_, host)),
      inbox_(host, config.filters) {
  if (!config.client_id.empty())
    claim_.emplace(broker_.name, config.client_id, instance_name(host));
}

uint32_t Source::flags() const { return OORT_SOURCE_LIVE | (qos_ > 0 ? OORT_SOURCE_WAITS : 0); }

void Source::connect(std::string_view position) {
  Position earlier = Position::parse(position);
  session_.client_id = client_id(earlier);
  if (!session_.resumes || earlier.client_id != session_.client_id) earlier.filters.clear();
  const std::string wanted = Position{session_.client_id, filters_}.text();
  progress_ = {.unsaved_position = session_.resumes && wanted != position ? wanted : ""};
  subscription_.emplace(host_, filters_, std::move(earlier.filters), qos_);
  connection_.emplace(host_, broker_, session_, static_cast<Listener&>(*this));
}

void Source::retire(std::string_view position) {
  if (!session_.resumes) return host_.end();
  progress_ = {};
  subscription_.reset();
  const Session clean{client_id(Position::parse(position))};
  connection_.emplace(host_, broker_, clean, static_cast<Listener&>(*this));
}

void Source::disconnect() {
  const std::shared_ptr<Client> client = connection_ ? connection_->close() : nullptr;
  connection_.reset();
  inbox_.clear();
  if (client) host_.offload([client] { client->socket().linger(longest_farewell); }, [] {});
}

void Source::resume() {
  progress_.host_has_room = true;
  if (connection_) connection_->proceed();
}

void Source::done(uint64_t token) {
  if (progress_.awaited_token == 0 || token < progress_.awaited_token) return;
  progress_.awaited_token = 0;
  connection_->acknowledge();
}

std::string Source::client_id(const Position& position) {
  return claim_ ? claim_->settle(position.client_id) : session_.client_id;
}

void Source::on_connected(Client& client) {
  if (!subscription_) return host_.end();
  subscription_->request(client);
}

void Source::on_subscribed(int grant) {
  if (subscription_) subscription_->on_subscribed(grant);
}

void Source::on_unsubscribed() {
  if (subscription_) subscription_->on_unsubscribed();
}

void Source::on_message(const mosquitto_message& message, const mosquitto_property* properties) {
  if (!subscription_) return;
  progress_.owes_acknowledgement |= message.qos > 0;
  if (!subscription_->admits(message)) return;
  const std::string_view payload(static_cast<char*>(message.payload), message.payloadlen);
  if (!end_marker_.empty() && payload == end_marker_) {
    progress_.saw_end_marker = true;
  } else {
    inbox_.add(message, properties);
  }
}

bool Source::has_room() const {
  return progress_.host_has_room && !progress_.saw_end_marker && !inbox_.full();
}

void Source::on_burst_end() {
  if (!subscription_) return;
  const bool settled = subscription_->settled();
  // A backlog comes ahead of the broker's answers, and shows that the session is subscribed.
  const bool has_news = !inbox_.empty() || progress_.saw_end_marker;
  if ((settled || has_news) && !std::exchange(progress_.up, true)) host_.up();

  const std::string position = settled ? std::exchange(progress_.unsaved_position, {}) : "";
  const bool owes = std::exchange(progress_.owes_acknowledgement, false);
  if (!inbox_.empty() || owes || !position.empty()) {
    oort::Input input = inbox_.take();
    input.position = position;
    input.token = ++last_token_;
    if (owes) progress_.awaited_token = input.token;
    progress_.host_has_room = host_.push(input);
  }
  if (progress_.saw_end_marker) host_.end();
}

}  // namespace mqtt
