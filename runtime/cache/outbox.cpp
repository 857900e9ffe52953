// The outbox's life cycle, and what it makes of answers. Sending is in outbox_sending.cpp.
#include "cache/outbox.hpp"

#include <algorithm>

namespace oort::cache {
namespace {

using namespace std::chrono_literals;

constexpr Duration stop_patience = 2s;

Limits limits_of(const Settings::Config& settings) {
  return {settings.enabled,
          true,
          static_cast<uint64_t>(settings.memory_rows),
          static_cast<uint64_t>(settings.page_rows),
          settings.max_rows,
          settings.max_bytes,
          settings.max_age};
}

}  // namespace

Outbox::Lane::Lane(Spool& spool, store::StoredLog stored, const Limits& limits,
                   const std::string& label, Task& pump)
    : log(spool, std::move(stored), limits, label, [&pump] { pump.soon(); }),
      next(log.head()),
      resend_end(log.tail()) {}

Outbox::Outbox(Spool& spool, StoredOutbox stored, const Settings::Config& settings,
               Destination& destination, Packager& packager, const std::string& label,
               std::function<void()> on_quiet)
    : scheduler_(spool.scheduler()),
      settings_(settings),
      destination_(destination),
      packager_(packager),
      on_quiet_(std::move(on_quiet)),
      pump_(scheduler_, [this] { pump(); }),
      link_(scheduler_, destination, label),
      dead_letters_(spool, std::move(stored.dead_letters), settings.enabled,
                    settings.max_dead_letters, label) {
  const Limits limits = limits_of(settings);
  lanes_.push_back(std::make_unique<Lane>(spool, std::move(stored.backlog), limits, label, pump_));
  if (settings.resend_apart || stored.live.size() > 0) {
    lanes_.push_back(std::make_unique<Lane>(spool, std::move(stored.live), limits, label, pump_));
  }
}

void Outbox::append(std::span<const ResultRow> rows, std::shared_ptr<const void> memory,
                    Receipt receipt) {
  const bool down = link_.is_failing() && !link_.is_up();
  Lane& lane = *lanes_[settings_.resend_apart && !down ? 1 : 0];
  lane.log.append(rows, std::move(memory), std::move(receipt));
  if (down) lane.resend_end = lane.log.tail();
  link_.is_up() ? pump_.soon() : link_.hurry();
}

void Outbox::finish() {
  finishing_ = true;
  pump_.soon();
}

void Outbox::stop(bool interrupted) {
  if (stop_by_ || is_closed()) return;
  interrupted_ = interrupted;
  stop_by_ = scheduler_.now() + stop_patience;
  finish();
}

void Outbox::link_up() {
  link_.report_up();
  if (!link_.is_up()) return;
  if (depth() == 0 || !link_.is_failing()) link_.report_working();
  for (const auto& lane : lanes_) lane->log.set_lagging(false);
  pump_.soon();
}

void Outbox::answer(const oort_answer& answer) {
  if (!flights_.concerns(answer)) return;
  if (answer.outcome != OORT_DELIVERED && answer.outcome != OORT_REJECTED) {
    return fail(view(answer.reason), answer.outcome != OORT_BUSY,
                std::chrono::milliseconds(answer.wait_milliseconds));
  }
  flights_.answer(answer);
  last_heard_ = scheduler_.now();
  pump_.soon();
}

void Outbox::fail(std::string_view reason, bool may_be_message, Duration pause) {
  if (!link_.is_up() && link_.state() != LinkKeeper::State::connecting) return;
  message_suspected_ = may_be_message;
  link_.report_down(reason, pause);
  if (Log& backlog = lanes_[0]->log; backlog.tally().last_error != reason) {
    backlog.amend_tally().last_error = reason;
  }
  for (const auto& lane : lanes_) {
    lane->log.set_lagging(true);
    lane->resend_end = lane->log.tail();
  }
}

void Outbox::link_closed() {
  absorb();
  if (flights_.messages() == 1 && message_suspected_ && allowance_ == 1) judge_failure();
  if (flights_.messages() > 0) allowance_ = 1;
  flights_.clear();
  message_suspected_ = false;
  for (const auto& lane : lanes_) lane->next = lane->log.head();
  link_.report_closed();
  pump_.soon();
}

void Outbox::judge_failure() {
  Flight& flight = flights_.front();
  Suspicion& suspicion = lanes_[flight.lane]->suspicion;
  const Position end = flight.parcel.ends[flight.absorbed];
  if (flight.is_witness) return suspicion.witness_failed(end);
  if (suspicion.first_failed(
          end, flight.parcel.messages[flight.absorbed].payload.size > largest_delivered_)) {
    reject(flight, "it breaks the link, which carries other messages: " + link_.last_error());
  }
}

void Outbox::pump() {
  absorb();
  if (link_.is_up()) {
    send_all();
    watch_silence();
  }
  if (finishing_) close_when_due();
}

void Outbox::absorb() {
  while (!flights_.empty() && absorb_first()) flights_.pop();
}

/// Whether the first flight is done with.
bool Outbox::absorb_first() {
  Flight& flight = flights_.front();
  const Parcel& parcel = flight.parcel;
  Lane& lane = *lanes_[flight.lane];
  const size_t before = flight.absorbed;
  while (flight.absorbed < flight.outcomes.size()) {
    const auto next = flight.outcomes.begin() + static_cast<ptrdiff_t>(flight.absorbed);
    const auto other = std::find_if(next, flight.outcomes.end(),
                                    [](uint8_t each) { return each != OORT_DELIVERED; });
    for (const oort_outgoing& message : parcel.messages.subspan(flight.absorbed, other - next)) {
      largest_delivered_ = std::max(largest_delivered_, message.payload.size);
    }
    flights_.absorb(other - next);
    delivered_ += other - next;
    if (other == flight.outcomes.end() || *other == Flight::unanswered) break;
    *other = Flight::unanswered;
    if (!reject(flight, flights_.take_reason())) break;
  }
  const bool done = flight.absorbed == flight.outcomes.size();
  if (flight.absorbed > before) {
    timeouts_ = 0;
    if (link_.is_up()) link_.report_progress();
  }
  if (!parcel.failure.empty()) {
    if (parcel.batched) return split_batch(lane, parcel.end, parcel.failure);
    dead_letters_.take(lane.log, parcel.first, parcel.end, parcel.failure);
  }

  if (flight.is_witness) {
    if (done) {
      lane.suspicion.witness_answered(parcel.first, parcel.end);
      lane.settled_ahead[parcel.first] = parcel.end;
    }
    return done;
  }
  if (flight.absorbed > before) {
    lane.suspicion.clear();
    allowance_ += flight.absorbed - before;
    const Position resent_end = std::min(parcel.start_of(flight.absorbed), lane.resend_end);
    if (resent_end > parcel.start_of(before)) {
      lane.log.amend_tally().resent += resent_end - parcel.start_of(before);
    }
  }
  lane.log.settle(done ? parcel.end : parcel.start_of(flight.absorbed));
  return done;
}

/// Makes the flight's next message a dead letter, unless it is a batch that must be split first.
bool Outbox::reject(Flight& flight, std::string_view reason) {
  Lane& lane = *lanes_[flight.lane];
  const Position first = flight.parcel.start_of(flight.absorbed);
  const Position end = flight.parcel.ends[flight.absorbed];
  if (flight.parcel.batched) return split_batch(lane, end, reason);
  dead_letters_.take(lane.log, first, end, reason);
  if (!flight.is_witness) lane.log.settle(end);
  flights_.absorb(1);
  return true;
}

/// Starts over on a new connection, where this batch's results go one by one. Always false.
bool Outbox::split_batch(Lane& lane, Position end, std::string_view reason) {
  lane.singly_end = end;
  lane.suspicion.clear();
  fail("a batch failed, and will be sent one by one: " + std::string(reason), false, {});
  return false;
}

void Outbox::watch_silence() {
  if (flights_.messages() == 0) return;
  // A large message on a slow link needs longer, so the deadline grows until something arrives.
  const Duration patience = settings_.ack_timeout * (1 << std::min(timeouts_, 5));
  if (destination_.is_blocked()) last_heard_ = scheduler_.now();
  if (scheduler_.now() < last_heard_ + patience) return pump_.by(last_heard_ + patience);
  ++timeouts_;
  fail("the destination has gone silent", true, {});
}

void Outbox::close_when_due() {
  if (stop_by_ && !is_closed()) {
    // Rows that cannot be saved get the same time to be delivered, or more while the sink works.
    const bool saves = lanes_[0]->log.is_durable() && !settings_.clean_at_stop;
    if (!saves && link_.is_up()) stop_by_ = std::max(*stop_by_, last_heard_ + stop_patience);
    const bool waits = saves ? flights_.messages() > 0 : depth() > 0 && !link_.is_failing();
    if (waits && scheduler_.now() < *stop_by_) return pump_.by(*stop_by_);
  } else if (depth() > 0 && !stop_by_) {
    return;
  }
  link_.stop();
  if (!is_closed()) return;
  for (const auto& lane : lanes_) {
    if (settings_.clean_at_stop) lane->log.drop(lane->log.tail(), "as cleanCacheAtStop asks");
    lane->log.set_lagging(true);
    lane->log.review();
  }
  on_quiet_();
}

uint64_t Outbox::depth() const {
  uint64_t rows = 0;
  for (const auto& lane : lanes_) rows += lane->log.size();
  return rows;
}

Outbox::Counters Outbox::counters() {
  Counters result;
  for (const auto& lane : lanes_) {
    Log& log = lane->log;
    result.depth += log.size();
    result.unsaved += log.unsaved_rows();
    result.bytes += log.bytes();
    result.resent += log.tally().resent;
    result.dropped += log.tally().dropped;
    result.lost += log.tally().lost;
    if (const auto first = log.size() > 0 ? log.read(log.head()) : std::nullopt) {
      result.oldest = std::min(first->created, result.oldest.value_or(first->created));
    }
  }
  result.delivered = delivered_;
  result.dead_letters = dead_letters_.log().size();
  result.rejected = dead_letters_.taken();
  result.link = link_.state();
  result.last_error = lanes_[0]->log.tally().last_error;
  return result;
}

}  // namespace oort::cache
