#include <absl/time/time.h>

#include <chrono>

#include "oort/function.hpp"

namespace oort::time {
namespace {

namespace chrono = std::chrono;
using chrono::microseconds;
using Text = std::string_view;

constexpr Text date_pattern = "yyyy-MM-dd";
constexpr Text date_time_pattern = "yyyy-MM-dd HH:mm:ss";

/// In microseconds since 1970. Throws for an instant that a year of four digits cannot name.
int64_t within_calendar(WideInteger instant) {
  constexpr chrono::sys_time<microseconds> first = chrono::sys_days(chrono::year(0) / 1 / 1);
  constexpr chrono::sys_time<microseconds> end = chrono::sys_days(chrono::year(10000) / 1 / 1);
  if (instant < first.time_since_epoch().count() || instant >= end.time_since_epoch().count()) {
    throw Error("the time is outside the years 0 to 9999");
  }
  return static_cast<int64_t>(instant);
}

template <class Unit>
int64_t after_1970(WideInteger count) {
  return within_calendar(count * microseconds(Unit(1)).count());
}

template <class Unit>
int64_t since_1970() {
  return chrono::floor<Unit>(chrono::system_clock::now()).time_since_epoch().count();
}

using Decimals = Omittable<Between<0, 6>>;

/// `pattern` ends with six decimals of the second.
Value format_now(Text pattern, Decimals decimals, Calendar calendar, Arena arena) {
  pattern.remove_suffix(6 - decimals.value_or(Decimals::value_type{0}));
  return calendar.format(calendar.localise(since_1970<microseconds>()), pattern, arena);
}

class Duration {
 public:
  explicit Duration(Text text) {
    absl::Duration parsed;
    if (!absl::ParseDuration({text.data(), text.size()}, &parsed)) {
      throw Error(describe(Value::string(text)) + R"( is not a duration, such as "-1h30m")");
    }
    microseconds_ = absl::ToInt64Microseconds(absl::Floor(parsed, absl::Microseconds(1)));
  }

  /// A time in the configured zone follows its daylight saving, and any other keeps its offset.
  [[nodiscard]] Value after(const Value& time, Calendar calendar) const {
    const int64_t instant = within_calendar(WideInteger{time.as.integer} + microseconds_);
    const bool local = calendar.localise(time.as.integer).offset_seconds() == time.offset_seconds();
    return local ? calendar.localise(instant) : Value::time(instant, time.offset_seconds());
  }

 private:
  int64_t microseconds_;
};

class ConvertZone {
 public:
  explicit ConvertZone(Host host) : calendar_(host) {}

  void bind(std::span<const oort_argument> arguments) const {
    if (const Value zone = arguments[1].constant; zone.is_string())
      (*this)({Value::time(0)}, zone.text());
  }

  Value operator()(Time time, Text zone) const {
    const Value local = calendar_.localise(time.as.integer, zone.empty() ? "UTC" : zone);
    if (!local.is_time()) throw Error("there is no time zone " + describe(Value::string(zone)));
    return local;
  }

 private:
  Calendar calendar_;
};

Value from_unix_time(int64_t seconds, Calendar calendar, Arena arena) {
  if (seconds == 0) return Value::null();
  const Value time = calendar.localise(after_1970<chrono::seconds>(seconds));
  return calendar.format(time, date_time_pattern, arena);
}

Value from_days(int64_t day, Calendar calendar, Arena arena) {
  if (day == 0) return Value::null();
  const Value midnight = Value::time(after_1970<chrono::days>(WideInteger{day} - 1));
  return calendar.format(midnight, date_pattern, arena);
}

Value last_day(Time time, Calendar calendar, Arena arena) {
  const chrono::year_month_day date = CivilTime(time).date;
  const chrono::sys_days last = date.year() / date.month() / chrono::last;
  return calendar.format(Value::time(microseconds(last.time_since_epoch()).count()), date_pattern,
                         arena);
}

int64_t day_of_year(Time time) {
  const chrono::year_month_day date = CivilTime(time).date;
  return (chrono::sys_days(date) - chrono::sys_days(date.year() / 1 / 1)).count() + 1;
}

About reads_clock(About about) {
  about.flags = OORT_FUNCTION_VOLATILE;
  return about;
}

std::vector<Component> present() {
  return {
      function(reads_clock({"tstamp", "", "The time now, in epoch milliseconds", "tstamp()"}),
               [] { return since_1970<chrono::milliseconds>(); }),
      function(reads_clock({"now", "[digits]",
                            "The date and time now, as text, with up to 6 decimals", "now(3)"}),
               [](Decimals digits, Calendar calendar, Arena arena) {
                 return format_now("yyyy-MM-dd HH:mm:ssSSSSSS", digits, calendar, arena);
               })
          .also("current_timestamp|local_time|local_timestamp"),
      function(reads_clock({"cur_time", "[digits]",
                            "The time of day now, as text, with up to 6 decimals", "cur_time()"}),
               [](Decimals digits, Calendar calendar, Arena arena) {
                 return format_now("HH:mm:ssSSSSSS", digits, calendar, arena);
               })
          .also("current_time"),
      function(reads_clock({"cur_date", "", "Today's date, as text", "cur_date()"}),
               [](Calendar calendar, Arena arena) {
                 return calendar.format(calendar.localise(since_1970<microseconds>()), date_pattern,
                                        arena);
               })
          .also("current_date"),
  };
}

std::vector<Component> conversions() {
  return {
      function({"format_time", "t, pattern", "The time as text, in this pattern",
                R"(format_time("2024-03-09 17:05:00", "d MMM yyyy, h:mm a"))",
                R"("9 Mar 2024, 5:05 PM")"},
               [](Time t, Text pattern, Calendar calendar, Arena arena) {
                 return calendar.format(t, pattern, arena);
               }),
      function<ConvertZone>({"convert_tz", "t, zone", "The same instant in another time zone",
                             R"(convert_tz("2024-03-09T17:05:00Z", "Asia/Tokyo"))",
                             R"("2024-03-10T02:05:00+09:00")"}),
      function({"to_seconds", "t", "The time in epoch seconds",
                R"(to_seconds("2024-03-09T17:05:00Z"))", "1710003900"},
               [](Time t) {
                 return chrono::floor<chrono::seconds>(microseconds(t.as.integer)).count();
               }),
      function<&from_unix_time>({"from_unix_time", "seconds",
                                 "Epoch seconds as a date and time in text; 0 gives NULL",
                                 "from_unix_time(1710003900)", R"("2024-03-09 17:05:00")"}),
      function<&from_days>({"from_days", "n",
                            "The date of day n, where 1 is 1970-01-01; 0 gives NULL",
                            "from_days(19792)", R"("2024-03-09")"}),
      function({"date_calc", "t, duration",
                "The time plus a duration in h, m, s, ms, us and ns, as text",
                R"(date_calc("2024-03-01", "-1h30m"))", R"("2024-02-29 22:30:00")"},
               [](Time t, Parsed<Duration> duration, Calendar calendar, Arena arena) {
                 return calendar.format(duration->after(t, calendar), date_time_pattern, arena);
               }),
      function({"date_diff", "from, to", "The time from one to the other, in nanoseconds",
                R"(date_diff("2024-03-09 17:05:00", "2024-03-09 17:05:02"))", "2000000000"},
               [](Time from, Time to) {
                 return narrow((WideInteger{to.as.integer} - from.as.integer) * 1000, 0);
               }),
  };
}

std::vector<Component> parts() {
  constexpr const char* row = R"([{"t":"2024-03-09 17:05:07.25"}])";
  return {
      function({"month", "t", "The month, from 1 to 12", "month(t)", "3", row},
               [](Time t) -> int64_t { return unsigned{CivilTime(t).date.month()}; }),
      function(
          {"month_name", "t", "The month, in English", "month_name(t)", R"("March")", row},
          [](Time t, Calendar calendar, Arena arena) { return calendar.format(t, "MMMM", arena); }),
      function({"day_of_month", "t", "The day of the month, from 1", "day_of_month(t)", "9", row},
               [](Time t) -> int64_t { return unsigned{CivilTime(t).date.day()}; })
          .also("day"),
      function<&day_of_year>(
          {"day_of_year", "t", "The day of the year, from 1", "day_of_year(t)", "69", row}),
      function({"day_of_week", "t", "The day of the week, from 0 for Sunday", "day_of_week(t)", "6",
                row},
               [](Time t) -> int64_t { return chrono::weekday(CivilTime(t).date).c_encoding(); }),
      function(
          {"day_name", "t", "The day of the week, in English", "day_name(t)", R"("Saturday")", row},
          [](Time t, Calendar calendar, Arena arena) { return calendar.format(t, "EEEE", arena); }),
      function<&last_day>({"last_day", "t", "The date of the month's last day", "last_day(t)",
                           R"("2024-03-31")", row}),
      function({"hour", "t", "The hour, from 0 to 23", "hour(t)", "17", row},
               [](Time t) { return CivilTime(t).clock.hours().count(); }),
      function({"minute", "t", "The minute within the hour", "minute(t)", "5", row},
               [](Time t) { return CivilTime(t).clock.minutes().count(); }),
      function({"second", "t", "The second within the minute", "second(t)", "7", row},
               [](Time t) { return CivilTime(t).clock.seconds().count(); }),
      function({"microsecond", "t", "The microsecond within the second", "microsecond(t)", "250000",
                row},
               [](Time t) { return CivilTime(t).clock.subseconds().count(); }),
  };
}

}  // namespace
}  // namespace oort::time

OORT_PLUGIN("time", OORT_VERSION, oort::time::present(), oort::time::conversions(),
            oort::time::parts());
