#include <gtest/gtest.h>

#include "operators/ticks.hpp"
#include "trial.hpp"

namespace oort::testing {
namespace {

using Texts = std::vector<std::string>;

constexpr int64_t minute = 60'000;
constexpr int64_t hour = 60 * minute;
constexpr int64_t start = 1'800'000'000'000;  // On the hour, in UTC.

void feed(Trial& trial, std::string_view rows, std::string_view stream = "s") {
  trial.feed(stream, parse_json(rows)->items());
}

/// The ticks after a time, as the zone's clocks show them.
Texts ticks_after(std::string_view zone_name, std::string_view from, int64_t step, int count) {
  const TimeZone zone(zone_name);
  const operators::Ticks ticks(zone, step);
  OwnedArena arena;
  Texts shown;
  for (int64_t time = epoch_milliseconds(zone.to_time(Value::string(from))); count > 0; --count) {
    const int64_t next = ticks.after(time);
    EXPECT_EQ(ticks.at_or_before(next), next);
    if (!shown.empty()) {
      EXPECT_EQ(ticks.at_or_before(next - 1), time);
    }
    shown.emplace_back(
        zone.format(zone.localise((time = next) * 1000), "dd HH:mmXXX", arena).text());
  }
  return shown;
}

TEST(Ticks, FollowTheClockThroughDaylightSaving) {
  EXPECT_EQ(ticks_after("Europe/Oslo", "2026-10-25 01:30:00", hour, 3),
            (Texts{"25 02:00+02:00", "25 02:00+01:00", "25 03:00+01:00"}));
  EXPECT_EQ(ticks_after("Europe/Oslo", "2026-03-29 00:30:00", 2 * hour, 2),
            (Texts{"29 03:00+02:00", "29 04:00+02:00"}));
  EXPECT_EQ(ticks_after("Europe/Oslo", "2026-03-28 12:00:00", 24 * hour, 2),
            (Texts{"29 00:00+01:00", "30 00:00+02:00"}));
  EXPECT_EQ(ticks_after("Europe/Oslo", "2026-10-24 19:00:00", 6 * hour, 2),
            (Texts{"25 00:00+02:00", "25 06:00+01:00"}));
}

TEST(Ticks, EndADayOnceWhereMidnightIsSkippedOrRepeated) {
  EXPECT_EQ(ticks_after("America/Havana", "2024-03-09 12:00:00", 24 * hour, 2),
            (Texts{"10 01:00-04:00", "11 00:00-04:00"}));
  EXPECT_EQ(ticks_after("America/Havana", "2024-11-02 12:00:00", 24 * hour, 2),
            (Texts{"03 00:00-04:00", "04 00:00-05:00"}));
}

TEST(Ticks, KeepToTheHourInHalfHourZonesAndStartOverAtMidnight) {
  EXPECT_EQ(ticks_after("Asia/Kolkata", "2026-01-01 10:10:00", hour, 1), Texts{"01 11:00+05:30"});
  EXPECT_EQ(ticks_after("Australia/Lord_Howe", "2024-10-06 01:10:00", hour, 2),
            (Texts{"06 02:30+11:00", "06 03:00+11:00"}));
  EXPECT_EQ(ticks_after("UTC", "2026-01-01 23:50:00", 7 * minute, 3),
            (Texts{"01 23:55+00:00", "02 00:00+00:00", "02 00:07+00:00"}));
}

TEST(ProcessingTime, SendsEmptyWindowsButNoneForAJumpOfTheClock) {
  Trial trial(
      sql_rule("SELECT count(*) AS n, (window_end() - 1800000000000) / 1000 AS at FROM s GROUP BY "
               "TUMBLINGWINDOW(ss, 10)"));
  feed(trial, "[{}, {}]");
  trial.tick(start + 10'000);
  trial.tick(start + 20'001);
  feed(trial, "[{}]");
  trial.tick(start + 1000 * hour);
  feed(trial, "[{}]");
  trial.tick(start - hour);
  feed(trial, "[{}, {}, {}]");
  trial.tick(start - hour + 10'000);
  EXPECT_EQ(trial.results,
            (Texts{R"([{"n":2,"at":10}])", R"([{"n":0,"at":20}])", R"([{"n":1,"at":30}])",
                   R"([{"n":1,"at":3600010}])", R"([{"n":3,"at":-3590}])"}));
}

TEST(EventTime, OneAbsurdTimeMakesNoRowLate) {
  for (const char* rows :
       {R"([{"ts":1000},{"ts":9000000000000},{"ts":2000},{"ts":12000},{"ts":31000}])",
        R"([{"ts":9000000000000},{"ts":1000},{"ts":2000},{"ts":12000},{"ts":31000}])"}) {
    Trial trial(sql_rule("SELECT count(*) AS n FROM s GROUP BY TUMBLINGWINDOW(ss, 10)", true));
    feed(trial, rows);
    EXPECT_EQ(trial.results, (Texts{R"([{"n":2}])", R"([{"n":1}])"}));
    EXPECT_EQ(trial.late_rows, 0U);
  }
}

TEST(EventTime, FollowsAClockThatWasPutRight) {
  Trial trial(sql_rule("SELECT count(*) AS n FROM s GROUP BY TUMBLINGWINDOW(ss, 10)", true));
  feed(
      trial,
      R"([{"ts":1000},{"ts":1700000000000},{"ts":1700000001000},{"ts":1700000020000},{"ts":2000}])");
  EXPECT_EQ(trial.results, (Texts{R"([{"n":1}])", R"([{"n":2}])"}));
  EXPECT_EQ(trial.late_rows, 1U);
}

TEST(EventTime, AnIdleTimeoutClosesAQuietStreamsWindows) {
  const Properties rule = sql_rule("SELECT count(*) AS n FROM s GROUP BY TUMBLINGWINDOW(hh, 1)");
  Trial trial(rule.with("options", *parse_json(R"({"isEventTime": true, "idleTimeout": "5s"})")));
  feed(trial, R"([{"ts":1000},{"ts":2000}])");
  trial.tick(start + 4999);
  EXPECT_TRUE(trial.results.empty());
  trial.tick(start + 5000);
  EXPECT_EQ(trial.results, Texts{R"([{"n":2}])"});
}

TEST(Subquery, ALongerWindowTakesInTheResultsOfAShorterOne) {
  Trial trial(
      sql_rule("SELECT sum(n) AS total, count(*) AS parts FROM (SELECT count(*) AS n FROM s GROUP "
               "BY TUMBLINGWINDOW(ss, 10)) AS tens "
               "GROUP BY TUMBLINGWINDOW(ss, 20)",
               true));
  feed(trial, R"([{"ts":1000},{"ts":2000},{"ts":19000},{"ts":25000}])");
  trial.finish();
  EXPECT_EQ(trial.results, (Texts{R"([{"total":3,"parts":2}])", R"([{"total":1,"parts":1}])"}));
}

}  // namespace
}  // namespace oort::testing
