// Which messages the outbox sends next.
#include <algorithm>

#include "cache/outbox.hpp"

namespace oort::cache {

size_t Outbox::room() const {
  const size_t most = std::min<size_t>(allowance_, destination_.window());
  return flights_.is_heavy() ? 0 : most - std::min(most, flights_.messages());
}

void Outbox::send_all() {
  if (stop_by_ && lanes_[0]->log.is_durable() && !settings_.clean_at_stop) {
    // A backlog can wait for the next start; rows that never left memory need not be written.
    if (std::ranges::any_of(lanes_, [](const auto& lane) { return lane->log.bytes() > 0; })) return;
  }
  if (settings_.max_age) {
    for (const auto& lane : lanes_) lane->log.review();
  }
  while (link_.is_up() && room() > 0) {
    if (lanes_.size() == 1) {
      if (!send_from(0)) return;
    } else {
      const size_t first = settings_.resend_priority == 0  ? turn_++ % 2
                           : settings_.resend_priority > 0 ? 0
                                                           : 1;
      const Lane& favoured = *lanes_[first];
      // A backlog that comes first does so even while it is being read or paced.
      const bool insists = settings_.resend_priority > 0 && favoured.next < favoured.log.tail();
      if (!send_from(first) && (insists || !send_from(1 - first))) return;
    }
    absorb();
  }
}

/// Whether it sent anything.
bool Outbox::send_from(size_t index) {
  Lane& lane = *lanes_[index];
  lane.next = std::max(lane.next, lane.log.head());
  if (lane.next == lane.log.tail()) return false;
  if (flights_.empty() && send_witness(index)) return true;

  Packager::Request request{.from = lane.next,
                            .until = lane.log.tail(),
                            .most = room(),
                            .resend = lane.next < lane.resend_end,
                            .flush = finishing_,
                            .singly = lane.next < lane.singly_end};
  if (request.singly) request.until = lane.singly_end;
  const bool marks_resends = !settings_.resend_indicator.empty() ||
                             !settings_.resend_destination.empty() || settings_.resend_apart;
  if (request.resend && marks_resends) {
    request.until = std::min(request.until, lane.resend_end);
    request.flush = true;
  }
  if (request.resend && settings_.resend_interval.count() > 0) {
    if (scheduler_.now() < next_resend_) {
      pump_.by(next_resend_);
      return false;
    }
    next_resend_ = scheduler_.now() + settings_.resend_interval;
    request.most = 1;
  }

  std::erase_if(lane.settled_ahead,
                [&](const auto& range) { return range.second <= lane.log.head(); });
  const auto ahead = std::ranges::find_if(
      lane.settled_ahead, [&](const auto& range) { return range.second > lane.next; });
  if (ahead != lane.settled_ahead.end() && ahead->first <= lane.next) {
    parcels_.push_back({lane.next, ahead->second});
  } else {
    if (ahead != lane.settled_ahead.end() && ahead->first < request.until) {
      request.until = ahead->first;
      request.flush = true;
    }
    if (const auto wait = packager_.pack(lane.log, request, parcels_))
      pump_.by(scheduler_.now() + *wait);
  }
  if (parcels_.empty()) return false;
  lane.next = parcels_.back().end;
  ship(index, false);
  return true;
}

bool Outbox::send_witness(size_t index) {
  Lane& lane = *lanes_[index];
  auto from = lane.suspicion.witness();
  if (!from) return false;
  Position until = lane.log.tail();
  for (const auto& [first, end] : lane.settled_ahead) {
    if (first <= *from) from = std::max(*from, end);
    if (first > *from) until = std::min(until, first);
  }
  if (*from > lane.log.head() && *from < until) {
    packager_.pack(lane.log, {*from, until, 1, true, true, true}, parcels_);
  }
  if (parcels_.size() != 1 || parcels_[0].messages.empty()) {
    // What cannot be sent cannot bear witness.
    parcels_.empty() ? lane.suspicion.no_witness() : lane.suspicion.witness_failed(parcels_[0].end);
    parcels_.clear();
    return false;
  }
  ship(index, true);
  return true;
}

void Outbox::ship(size_t lane, bool as_witness) {
  if (flights_.messages() == 0) last_heard_ = scheduler_.now();
  for (Parcel& parcel : parcels_) {
    if (!link_.is_up()) break;
    const Flight& flight = flights_.add({std::move(parcel), lane, as_witness});
    const auto messages = flight.parcel.messages;
    if (messages.empty()) continue;
    destination_.send(
        {messages.data(), messages.size(), flight.ticket, lend(flight.parcel.preamble)});
  }
  parcels_.clear();
}

}  // namespace oort::cache
