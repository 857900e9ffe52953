// Runs rules in process, with no sources, sinks or clock.
#pragma once

#include <string>
#include <vector>

#include "graph/plan.hpp"

namespace oort::testing {

/// With the built plugins, less those that wait or run scripts. The zone is UTC.
host::Surroundings surroundings();

/// The streams `s` and `u`, whose event time is `ts`; the typed stream `typed`; and the table `t`.
const graph::Streams& streams();

/// A rule's JSON for some SQL, with one sink.
Properties sql_rule(std::string_view sql, bool event_time = false);

class Trial {
 public:
  /// Throws if the rule is refused.
  explicit Trial(const Properties& rule, host::Surroundings around = surroundings());

  /// One pass, over these objects for each inlet that reads `stream`.
  void feed(std::string_view stream, std::span<const Value> rows);
  /// A pass without rows, at this processing time.
  void tick(int64_t now);
  void finish();

  /// Goes on with a new plan, made from the saved state of the old one.
  void restart();

  /// Each result so far, as a JSON array of rows, from every outlet in turn.
  std::vector<std::string> results;
  std::vector<std::string> failures;
  uint64_t late_rows = 0;

 private:
  void conclude(operators::Pass& pass);

  host::Surroundings surroundings_;
  graph::Rule rule_;
  std::unique_ptr<graph::Plan> plan_;
  int64_t now_ = 1'800'000'000'000;
};

}  // namespace oort::testing
