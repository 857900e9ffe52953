#include "publisher.hpp"

#include <fmt/format.h>

namespace mqtt {
namespace {

/// How much is queued ahead of the socket at a time. libmosquitto copies each payload twice.
constexpr size_t bytes_per_fill = size_t{128} * 1024;
constexpr std::chrono::seconds longest_silence(5);

}  // namespace

Publisher::Publisher(const oort::Link& link, const Settings& settings)
    : link_(link),
      broker_(settings.broker),
      exactly_once_(settings.exactly_once),
      connection_(link, broker_, {client_id(settings)}, *this),
      flush_(link, [this](uint32_t) { connection_.proceed(); }) {}

Publisher::~Publisher() { connection_.close(); }

std::string Publisher::client_id(const Settings& settings) {
  if (settings.client_id.empty()) return random_client_id();
  const std::string user = fmt::format("{} {}", link_.property("node").text(), settings.key);
  return claim_.emplace(broker_.name, settings.client_id, user).settle();
}

void Publisher::join(Outlet& outlet) {
  outlets_.push_back(&outlet);
  if (welcome_) outlet.open(*welcome_);
}

void Publisher::leave(Outlet& outlet) {
  answer_run();
  std::erase(outlets_, &outlet);
  std::erase_if(waiting_, [&](const Waiting& waiting) { return waiting.outlet == &outlet; });
  for (Flight& flight : flights_) {
    if (flight.outlet == &outlet) flight.outlet = nullptr;
  }
  // A sink that has given up on a silent link would otherwise be handed the same one again.
  if (!outlets_.empty() && !flights_.empty() && Clock::now() - last_progress_ > longest_silence) {
    link_.down(oort::Error::unavailable(broker_.name + ": the broker has stopped answering"));
  }
}

void Publisher::send(Outlet& outlet, const oort::Shipment& shipment) {
  if (shipment.messages.empty()) return;
  waiting_.push_back({&outlet, shipment});
  flush_.schedule();
}

void Publisher::on_connected(Client& client) {
  welcome_ = client.welcome();
  // Before MQTT 5 a broker cannot tell its limit for QoS 2, and past it Mosquitto acknowledges
  // messages and drops them.
  const bool limit_unknown = exactly_once_ && welcome_->version != Version::v5;
  window_ = limit_unknown ? 1 : std::min<size_t>(most_in_flight, welcome_->receive_maximum);
  for (Outlet* outlet : outlets_) outlet->open(*welcome_);
}

bool Publisher::fill(Client& client) {
  answer_run();  // At QoS 0, for what has just been written.
  const auto can_publish = [&] { return !waiting_.empty() && flights_.size() < window_; };
  if (!can_publish()) return false;
  if (flights_.empty()) last_progress_ = Clock::now();
  for (size_t bytes = 0; bytes < bytes_per_fill && can_publish();) bytes += publish_next(client);
  return true;
}

size_t Publisher::publish_next(Client& client) {
  auto& [owner, rest] = waiting_.front();
  Outlet& outlet = *owner;
  const oort::Message& message = rest.messages.front();
  const uint64_t ticket = rest.ticket++;
  rest.messages = rest.messages.subspan(1);
  if (rest.messages.empty()) waiting_.pop_front();
  try {
    flights_.push_back({&outlet, ticket, outlet.publish(message, client)});
    return message.payload.size;
  } catch (const oort::Error& failure) {
    if (failure.status() != OORT_INVALID) throw;
    outlet.host().answer(ticket, 1, oort::Delivery::rejected(failure.what()));
    return 0;
  }
}

void Publisher::on_published(int id, int reason) {
  const auto found = std::ranges::find(flights_, id, &Flight::id);
  if (found == flights_.end()) return;
  const Flight flight = *found;
  flights_.erase(found);
  last_progress_ = Clock::now();
  if (flight.outlet == nullptr) return;

  const oort::Delivery delivery = flight.outlet->outcome(reason);
  const bool delivered = delivery.outcome == OORT_DELIVERED;
  if (delivered && flight.outlet == run_.outlet && flight.ticket == run_.ticket + run_.count) {
    ++run_.count;
    return;
  }
  answer_run();
  if (!delivered) return flight.outlet->host().answer(flight.ticket, 1, delivery);
  run_ = {flight.outlet, flight.ticket, 1};
}

void Publisher::on_burst_end() { answer_run(); }

void Publisher::answer_run() {
  if (const Run run = std::exchange(run_, {}); run.count > 0) {
    run.outlet->host().answer(run.ticket, run.count, oort::Delivery::delivered());
  }
}

}  // namespace mqtt
