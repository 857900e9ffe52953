#include "operators/ticks.hpp"

#include <algorithm>
#include <numeric>

namespace oort::operators {
namespace {

constexpr int64_t day = int64_t{24} * 60 * 60 * 1000;

int64_t round_down(int64_t number, int64_t step) {
  return number - ((number % step) + step) % step;
}

}  // namespace

int64_t Ticks::offset(int64_t time) const {
  return int64_t{zone_.localise(time * 1000).offset_seconds()} * 1000;
}

int64_t Ticks::local_floor(int64_t local) const {
  const int64_t origin = step_ < day ? round_down(local, day) : 0;
  return origin + round_down(local - origin, step_);
}

int64_t Ticks::change_between(int64_t from, int64_t to) const {
  const int64_t before = offset(from);
  while (to - from > 1) {
    const int64_t middle = std::midpoint(from, to);
    (offset(middle) == before ? from : to) = middle;
  }
  return to;
}

bool Ticks::ticks_at_change(int64_t change) const {
  const int64_t left = change + offset(change - 1);
  const int64_t reached = change + offset(change);
  if (reached > left) return local_floor(reached) >= left;
  // A midnight that comes twice does not end a second day.
  return step_ < day && local_floor(reached) == reached;
}

int64_t Ticks::after(int64_t time) const {
  const int64_t shift = offset(time);
  int64_t local = local_floor(time + shift) + step_;
  if (step_ < day) local = std::min(local, round_down(time + shift, day) + day);
  if (offset(local - shift) == shift) return local - shift;
  const int64_t change = change_between(time, local - shift);
  return ticks_at_change(change) ? change : after(change);
}

int64_t Ticks::at_or_before(int64_t time) const {
  const int64_t shift = offset(time);
  const int64_t guess = local_floor(time + shift) - shift;
  if (offset(guess - 1) == shift) return guess;
  const int64_t change = change_between(guess - 1, time);
  return ticks_at_change(change) ? change : at_or_before(change - 1);
}

int64_t Ticks::earlier(int64_t time, int64_t length) const {
  return time - length +
         (step_ % day == 0 && length % day == 0 ? offset(time) - offset(time - length) : 0);
}

}  // namespace oort::operators
