#pragma once

#include <algorithm>
#include <optional>

#include "store/disk.hpp"

namespace oort::cache {

/// Tells a message that breaks the link, such as one too large for a broker, from a link that is
/// broken for all.
///
/// When the first message has failed alone several times, a later one is sent as a witness. If
/// that gets through and the first fails once more, the first is at fault. If the witness fails
/// too, the next one is tried in turn, since several bad messages may stand in a row.
class Suspicion {
 public:
  using Position = store::Position;

  /// Where the witness to send begins, if it is a witness's turn.
  [[nodiscard]] std::optional<Position> witness() const {
    return witness_is_due_ ? std::optional(next_witness_) : std::nullopt;
  }

  /// The first message, which ends at `end`, failed alone. Says whether it is at fault.
  /// A message that is not `unusual` takes far more to suspect, since the link is the likelier
  /// cause.
  bool first_failed(Position end, bool unusual) {
    if (end <= vouched_end_) return true;
    suspect_end_ = end;
    if (next_witness_ < end || next_witness_ > end + furthest) next_witness_ = end;
    witness_is_due_ = ++strikes_ >= (unusual ? 3 : 12);
    return false;
  }

  void witness_failed(Position end) {
    next_witness_ = end;
    witness_is_due_ = false;
  }
  /// There is no message where `witness` points.
  void no_witness() { witness_failed(suspect_end_); }

  void witness_answered(Position first, Position end) {
    vouched_end_ = first;
    strikes_ = 0;
    witness_failed(end);
  }

  /// The first message got through.
  void clear() { *this = {}; }

 private:
  static constexpr Position furthest = 4096;

  int strikes_ = 0;
  bool witness_is_due_ = false;
  Position suspect_end_ = 0;
  Position next_witness_ = 0;
  Position vouched_end_ = 0;
};

}  // namespace oort::cache
