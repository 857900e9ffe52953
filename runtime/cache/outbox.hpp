// The cache manager of one sink. It does no I/O of its own.
//
// Invariants:
// - A row leaves the backlog only when its message is delivered or is a dead letter, or by a
//   counted drop.
// - On each connection, a lane's messages go out in order from its first unsettled row. The one
//   exception is a witness: see suspicion.hpp.
// - Only messages that were in flight at a failure are sent twice.
// - What was lent to the sink lives until it is answered, or the sink has disconnected.
#pragma once

#include <array>

#include "base/link_keeper.hpp"
#include "cache/dead_letters.hpp"
#include "cache/flights.hpp"
#include "cache/settings.hpp"
#include "cache/suspicion.hpp"

namespace oort::cache {

/// A sink, as the outbox sees it. It reports through the outbox's `link_*` and `answer`.
class Destination : public LinkKeeper::Endpoint {
 public:
  [[nodiscard]] virtual uint32_t window() const = 0;
  virtual void send(const oort_shipment& shipment) = 0;
  /// Whether it is in a blocking call, which no deadline can cut short.
  [[nodiscard]] virtual bool is_blocked() const = 0;
};

/// What an outbox has on disk.
struct StoredOutbox {
  store::StoredLog backlog;
  store::StoredLog live;  // New rows that pass the backlog, under resendAlterQueue.
  store::StoredLog dead_letters;
};

class Outbox {
 public:
  /// `on_quiet` hears when it may have become empty or closed.
  Outbox(Spool& spool, StoredOutbox stored, const Settings::Config& settings,
         Destination& destination, Packager& packager, const std::string& label,
         std::function<void()> on_quiet);

  void start() { link_.start(); }
  void append(std::span<const ResultRow> rows, std::shared_ptr<const void> memory, Receipt receipt);
  /// No more rows will come: it sends half-full batches too, and closes once it is empty.
  void finish();
  /// It waits a moment for what is in flight, closes, and saves the rest. It is `interrupted`
  /// unless no rows would have followed anyway.
  void stop(bool interrupted);

  void link_up();
  void link_down(std::string_view reason) { fail(reason, true, {}); }
  void link_closed();
  void answer(const oort_answer& answer);

  [[nodiscard]] bool is_closed() const { return link_.state() == LinkKeeper::State::idle; }
  [[nodiscard]] bool is_finished() const { return finishing_ && !interrupted_ && depth() == 0; }
  [[nodiscard]] bool has_failed() const { return link_.is_failing(); }

  struct Counters {
    uint64_t depth = 0;
    uint64_t unsaved = 0;
    uint64_t bytes = 0;
    std::optional<int64_t> oldest;  // When the first row was made, if it is in memory.
    uint64_t delivered = 0;
    uint64_t resent = 0;
    uint64_t dropped = 0;
    uint64_t lost = 0;
    uint64_t dead_letters = 0;
    uint64_t rejected = 0;  // In this process.
    LinkKeeper::State link = LinkKeeper::State::idle;
    std::string last_error;
  };
  Counters counters();

 private:
  struct Lane {
    Lane(Spool& spool, store::StoredLog stored, const Limits& limits, const std::string& label,
         Task& pump);

    Log log;
    Position next;            // The first entry that is not in flight.
    Position resend_end;      // Entries before this have waited out a failure.
    Position singly_end = 0;  // Entries before this were in a batch that was rejected.
    std::map<Position, Position> settled_ahead;  // Witnesses that were answered.
    Suspicion suspicion;
  };

  void pump();
  void absorb();
  bool absorb_first();
  bool reject(Flight& flight, std::string_view reason);
  bool split_batch(Lane& lane, Position end, std::string_view reason);
  /// How many more messages may be in flight.
  [[nodiscard]] size_t room() const;
  void send_all();
  bool send_from(size_t index);
  bool send_witness(size_t index);
  void ship(size_t lane, bool as_witness);
  void fail(std::string_view reason, bool may_be_message, Duration pause);
  void judge_failure();
  void watch_silence();
  void close_when_due();
  [[nodiscard]] uint64_t depth() const;

  Scheduler& scheduler_;
  Settings::Config settings_;
  Destination& destination_;
  Packager& packager_;
  std::function<void()> on_quiet_;
  Task pump_;
  LinkKeeper link_;
  std::vector<std::unique_ptr<Lane>> lanes_;  // The backlog, and perhaps a live lane.
  DeadLetters dead_letters_;
  Flights flights_;
  std::vector<Parcel> parcels_;

  /// After a failure it starts at one, and grows with each answer.
  size_t allowance_ = std::numeric_limits<uint32_t>::max();
  size_t turn_ = 0;
  bool finishing_ = false;
  bool interrupted_ = false;
  bool message_suspected_ = false;
  std::optional<TimePoint> stop_by_;
  TimePoint last_heard_;
  TimePoint next_resend_;
  int timeouts_ = 0;
  uint64_t delivered_ = 0;
  size_t largest_delivered_ = 512;  // Any destination is taken to accept this many bytes.
};

}  // namespace oort::cache
