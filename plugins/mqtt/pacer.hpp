#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

namespace mqtt {

using Clock = std::chrono::steady_clock;

/// Decides when to read a busy socket. Waking for a packet costs several times as much as handling
/// it, so under load it pays to let some gather. At lower rates nothing waits.
class Pacer {
 public:
  /// Notes a read of `packets`. Returns when to read next, or nothing for as soon as input comes.
  std::optional<Clock::time_point> after_read(uint64_t packets, Clock::time_point now) {
    packets_ += packets;
    if (now - period_start_ >= period) {
      spacing_ = (now - period_start_) / std::max<int64_t>(static_cast<int64_t>(packets_), 1);
      period_start_ = now;
      packets_ = 0;
    }
    if (packets == 0 || spacing_ > busy_spacing) return {};
    return now + std::min(spacing_ * gathering, longest_pause);
  }

 private:
  static constexpr Clock::duration period = std::chrono::milliseconds(20);
  static constexpr Clock::duration busy_spacing = std::chrono::microseconds(400);
  static constexpr Clock::duration longest_pause = std::chrono::milliseconds(1);
  /// Fewer than brokers commonly allow in flight, so that a full window shortens the pause.
  static constexpr int64_t gathering = 16;

  Clock::time_point period_start_;
  uint64_t packets_ = 0;
  Clock::duration spacing_ = Clock::duration::max();
};

}  // namespace mqtt
