#pragma once

#include "base/log.hpp"
#include "trial.hpp"

namespace oort::testing {

inline const Value& sample_rows() {
  static const OwnedValue rows = parse_json(R"([
    {"ts": 1000, "a": 1, "b": 2.5, "k": "x", "ok": true, "list": [1, 2], "o": {"x": 1}},
    {"ts": 2500, "a": -9223372036854775808, "b": 0, "k": "é", "ok": false, "list": []},
    {"ts": 2000, "a": null, "b": "text", "k": "x", "list": [{"x": 1}, null], "o": 3},
    {},
    {"ts": 61000, "a": 18446744073709551615, "b": 1e308, "k": "", "o": {}}])");
  return *rows;
}

/// Plans the rule and, unless it is refused, runs it through input, time, a restart and the end.
/// Only planning may throw.
template <class MakeRule>
void exercise(MakeRule make_rule) {
  log::set_level(OORT_LOG_ERROR);
  std::optional<Trial> trial;
  try {
    trial.emplace(make_rule());
  } catch (const Error&) {
    return;
  }
  for (const char* stream : {"t", "s", "u", "typed"})
    trial->feed(stream, sample_rows().items().first(3));
  trial->restart();
  for (const char* stream : {"t", "u", "s", "typed"})
    trial->feed(stream, sample_rows().items().subspan(3));
  trial->tick(1'800'000'100'000);
  trial->finish();
}

}  // namespace oort::testing
