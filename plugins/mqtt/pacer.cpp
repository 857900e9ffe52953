#include "pacer.hpp"

#include <algorithm>

namespace mqtt {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration period = 20ms;
constexpr Clock::duration busy_spacing = 400us;
constexpr Clock::duration longest_pause = 1500us;
/// Fewer packets than brokers commonly allow in flight, so that a full window shortens the pause.
constexpr int gathering = 16;

/// The pause that suits the busiest socket, which must renew it.
struct {
  Clock::duration pause = longest_pause;
  Clock::time_point expiry;
} pace;

}  // namespace

void Pacer::note_read(uint64_t packets, Clock::time_point now) {
  packets_ += packets;
  if (now - period_start_ >= period) end_period(now);
  last_paced_read_ = busy_ && packets > 0 ? std::optional(now) : std::nullopt;
}

void Pacer::end_period(Clock::time_point now) {
  const Clock::duration spacing =
      (now - period_start_) / std::max<int64_t>(static_cast<int64_t>(packets_), 1);
  period_start_ = now;
  packets_ = 0;
  busy_ = spacing <= busy_spacing;
  if (!busy_) return;
  const Clock::duration pause = std::min(spacing * gathering, longest_pause);
  if (pause < pace.pause || now > pace.expiry) pace = {pause, now + 2 * period};
}

std::optional<Clock::duration> Pacer::delay(Clock::time_point now) const {
  if (!last_paced_read_) return {};
  const Clock::duration left = *last_paced_read_ + pace.pause - now;
  return left > pace.pause / 2 ? left : Clock::duration::zero();  // Less is not worth a wake-up.
}

}  // namespace mqtt
