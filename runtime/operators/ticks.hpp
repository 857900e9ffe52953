#pragma once

#include "base/time_zone.hpp"

namespace oort::operators {

/// The instants, in ms, at which a zone's clocks show a multiple of a step: counted from each local
/// midnight, or from 1970 for a step of a day or more. When clocks skip one, it falls where they
/// jump.
class Ticks {
 public:
  Ticks(const TimeZone& zone, int64_t step) : zone_(zone), step_(step) {}

  [[nodiscard]] int64_t after(int64_t time) const;
  [[nodiscard]] int64_t at_or_before(int64_t time) const;

  /// `length` before `time`; on the clock, if it is whole days.
  [[nodiscard]] int64_t earlier(int64_t time, int64_t length) const;

 private:
  [[nodiscard]] int64_t offset(int64_t time) const;
  [[nodiscard]] int64_t local_floor(int64_t local) const;
  /// The first instant after `from` with another offset than it has. `to` has one.
  [[nodiscard]] int64_t change_between(int64_t from, int64_t to) const;
  [[nodiscard]] bool ticks_at_change(int64_t change) const;

  const TimeZone& zone_;
  int64_t step_;
};

}  // namespace oort::operators
