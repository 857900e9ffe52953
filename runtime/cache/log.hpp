// A queue of rows that spills to disk: a sink's backlog, its dead letters, or a rule's journal.
//
//   head ........ durable ........ sealed ........ tail
//        on disk          in pages         fresh
//
// Invariants:
// - Every entry from the head to the tail is fresh, in an unsaved page, or on disk.
// - The receipt for an entry is let go only once it is settled or on disk; or else the store is
//   full or switched off, and its source cannot wait.
// - An entry leaves unsettled only by being counted, as dropped or as lost.
// - Memory does not grow with what is on disk: only some pages from the head on are resident.
#pragma once

#include <deque>

#include "cache/receipt.hpp"
#include "cache/slice.hpp"
#include "cache/spool.hpp"

namespace oort::cache {

struct Limits {
  bool use_disk = true;
  bool waits_at_floor = true;  // Or else it goes on as usual, since it is bounded anyway.
  uint64_t memory_rows = 1024;
  uint64_t page_rows = 256;
  std::optional<uint64_t> max_rows{};
  std::optional<uint64_t> max_bytes{};
  std::optional<std::chrono::milliseconds> max_age{};
};

/// What outlasts a restart beside the rows.
struct Tally {
  [[nodiscard]] std::string pack() const;
  static Tally unpack(std::string_view notes);

  uint64_t dropped = 0;  // By a limit, a full store, or the user.
  uint64_t lost = 0;     // To damage.
  uint64_t resent = 0;
  std::string last_error;
};

class Log {
 public:
  /// `stored.record.id` is 0 for a new log. `on_change` hears that more can be read, or that the
  /// head has moved without `settle`.
  Log(Spool& spool, store::StoredLog stored, const Limits& limits, std::string label,
      std::function<void()> on_change);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  /// `rows` is not empty, ends a result, and is kept by `memory`.
  void append(std::span<const ResultRow> rows, std::shared_ptr<const void> memory, Receipt receipt);

  /// Entries from `position`, which is between the head and the tail. Nothing if they are yet to
  /// come from the disk.
  std::optional<Slice> read(Position position);

  /// The entries before `position` are done with.
  void settle(Position position);
  /// They are given up, and counted.
  void drop(Position position, std::string_view why);

  /// While set, new rows go to disk at once, rather than after a moment's chance to be settled.
  void set_lagging(bool lagging);
  /// Applies the limits, and saves what is due.
  void review();
  void review_soon() { task_.soon(); }

  /// For entries that are being copied elsewhere. While it is held, settling them lets go of
  /// neither their receipts nor their pages. It must not outlive the log.
  [[nodiscard]] Receipt pin(Position first, Position end);

  [[nodiscard]] Position head() const { return head_; }
  [[nodiscard]] Position tail() const { return tail_; }
  [[nodiscard]] uint64_t size() const { return tail_ - head_; }
  [[nodiscard]] uint64_t bytes() const { return bytes_; }
  /// Whether rows that are not delivered can outlast the process.
  [[nodiscard]] bool is_durable() const;
  /// Entries that would be gone if the process ended now.
  [[nodiscard]] uint64_t unsaved_rows() const { return tail_ - durable_; }

  [[nodiscard]] const Tally& tally() const { return tally_; }
  Tally& amend_tally();

  // For the spool.
  Spool::Work take_work(bool may_write);
  void finish_work(const Spool::Work& work);

 private:
  struct Pending {
    Position end;
    TimePoint since;
    Receipt receipt;
  };

  [[nodiscard]] bool can_hold_source() const { return impatient_end_ <= durable_; }
  [[nodiscard]] bool has_room_in_memory() const;
  [[nodiscard]] std::optional<TimePoint> seal_time() const;
  void seal();
  void release_receipts(Position position);
  void keep_in_memory_alone();
  void apply_limits();
  void apply_age_limit();
  void extend_resident();
  void make_resident(const store::PagePtr& page);
  void take_in(const std::vector<store::PagePtr>& pages);

  Spool& spool_;
  store::LogRecord record_;
  Limits limits_;
  std::string label_;
  std::function<void()> on_change_;
  Task task_;
  Tally tally_;
  uint64_t origin_;

  Position head_;
  Position durable_;
  Position sealed_;
  Position tail_;
  Position resident_end_;
  Position furthest_read_ = 0;
  Position impatient_end_ = 0;  // The end of the last rows whose source cannot wait.
  Position written_end_;        // No page beyond this was ever handed to the disk.
  uint64_t bytes_;              // Of the pages from the head on.
  std::optional<uint64_t> bytes_at_floor_;

  std::deque<Slice> fresh_;
  std::deque<store::PagePtr> unsaved_;
  std::deque<store::PagePtr> resident_;  // Without gaps, from the head to resident_end_.
  std::vector<Slice> unpacked_;          // Of the page that was read last.
  std::deque<Pending> pending_;
  std::multiset<Position> pins_;

  bool lagging_ = false;
  bool known_to_disk_;
  bool record_changed_ = false;
  bool wants_read_ = false;
  Throttle warnings_;
};

}  // namespace oort::cache
