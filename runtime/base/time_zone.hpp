// Local time, and times as text. abi/calendar.h offers this to plugins.
#pragma once

#include <cctz/time_zone.h>

#include <string_view>

#include "oort/arena.hpp"

namespace oort {

class TimeZone {
 public:
  /// UTC.
  TimeZone() = default;
  /// An IANA name, or "Local". Throws if there is no such zone.
  explicit TimeZone(std::string_view name);

  [[nodiscard]] Value localise(int64_t microseconds) const;

  /// Text, epoch ms or a time as a TIME, or else NULL. See oort_calendar.parse.
  [[nodiscard]] Value to_time(const Value& value, std::string_view pattern = {}) const;
  [[nodiscard]] Value format(const Value& time, std::string_view pattern, Arena arena) const;

  [[nodiscard]] const cctz::time_zone& rules() const { return zone_; }

 private:
  [[nodiscard]] Value parse(std::string_view text, std::string_view pattern) const;

  cctz::time_zone zone_;
};

/// Of a TIME, rounded down.
constexpr int64_t epoch_milliseconds(const Value& time) {
  return time.as.integer / 1000 - (time.as.integer % 1000 < 0 ? 1 : 0);
}

}  // namespace oort
