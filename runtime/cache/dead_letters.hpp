#pragma once

#include "cache/log.hpp"
#include "oort/arena.hpp"

namespace oort::cache {

/// The results that a sink can never deliver. Each is one entry: an object with the `id` and
/// `created` time that it had, the `reason`, and its `rows`.
class DeadLetters {
 public:
  DeadLetters(Spool& spool, store::StoredLog stored, bool use_disk, uint64_t most,
              const std::string& label);

  /// Takes the entries of `from` between two positions. They must be resident, or settled already.
  void take(Log& from, Position first, Position end, std::string_view reason);

  [[nodiscard]] Log& log() { return log_; }
  [[nodiscard]] const Log& log() const { return log_; }
  /// How many it has taken in this process.
  [[nodiscard]] uint64_t taken() const { return taken_; }

 private:
  Scheduler& scheduler_;
  std::string label_;
  Log log_;
  uint64_t taken_ = 0;
  Throttle warnings_;
};

/// The letter for the result that starts at `first`. Without a reason, it has none.
Value letter(const Slice& slice, Position first, std::span<const Value> rows,
             std::string_view reason, Arena arena);

}  // namespace oort::cache
