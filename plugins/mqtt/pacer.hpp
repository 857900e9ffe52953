#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace mqtt {

using Clock = std::chrono::steady_clock;

/// Decides when to read a busy socket. Waking for a packet costs several times as much as handling
/// it, so under load it pays to let some gather. At lower rates nothing waits.
///
/// All busy sockets keep the pace of the busiest. One wake-up then serves a sink and the source
/// that waits for it, and the sink's pauses do not limit the source. Only for the loop's thread.
class Pacer {
 public:
  void note_read(uint64_t packets, Clock::time_point now);

  /// How long to wait before the next read, or nothing to read as soon as input comes.
  [[nodiscard]] std::optional<Clock::duration> delay(Clock::time_point now) const;

 private:
  void end_period(Clock::time_point now);

  Clock::time_point period_start_;
  uint64_t packets_ = 0;
  bool busy_ = false;
  std::optional<Clock::time_point> last_paced_read_;
};

}  // namespace mqtt
