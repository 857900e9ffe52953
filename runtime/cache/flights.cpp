#include "cache/flights.hpp"

#include <algorithm>

namespace oort::cache {

const Flight& Flights::add(Flight flight) {
  const size_t count = flight.parcel.messages.size();
  flight.ticket = next_ticket_;
  flight.outcomes.assign(count, Flight::unanswered);
  next_ticket_ += count;
  messages_ += count;
  bytes_ += flight.parcel.bytes;
  return flights_.emplace_back(std::move(flight));
}

bool Flights::concerns(const oort_answer& answer) const {
  return messages_ > 0 && answer.ticket < next_ticket_ &&
         answer.ticket + answer.count > next_ticket_ - messages_;
}

void Flights::answer(const oort_answer& answer) {
  const uint64_t end = answer.ticket + answer.count;
  auto flight = std::ranges::upper_bound(flights_, answer.ticket, {}, [](const Flight& each) {
    return each.ticket + each.outcomes.size();
  });
  for (; flight != flights_.end() && flight->ticket < end; ++flight) {
    const uint64_t last = std::min(end, flight->ticket + flight->outcomes.size());
    for (uint64_t ticket = std::max(answer.ticket, flight->ticket); ticket < last; ++ticket) {
      uint8_t& outcome = flight->outcomes[ticket - flight->ticket];
      if (outcome != Flight::unanswered) continue;
      outcome = static_cast<uint8_t>(answer.outcome);
      if (answer.outcome == OORT_REJECTED) reasons_[ticket] = view(answer.reason);
    }
  }
}

void Flights::pop() {
  bytes_ -= front().parcel.bytes;
  flights_.pop_front();
}

void Flights::absorb(size_t count) {
  front().absorbed += count;
  messages_ -= count;
}

std::string Flights::take_reason() {
  return std::move(reasons_.extract(front().ticket + front().absorbed).mapped());
}

void Flights::clear() {
  flights_.clear();
  reasons_.clear();
  messages_ = 0;
  bytes_ = 0;
}

}  // namespace oort::cache
