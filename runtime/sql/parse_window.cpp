#include <array>

#include "base/text.hpp"
#include "sql/grammar.hpp"
#include "sql/parser.hpp"

namespace oort::sql {
namespace {

using enum Window::Type;

constexpr int64_t day = int64_t{24} * 60 * 60 * 1000;
constexpr int64_t longest_window = 3660 * day;

/// One that is too long is cut to just past the limit, for check_window to refuse.
int64_t duration(Cursor& in, int64_t unit, std::string_view what, int64_t least) {
  return std::min(in.integer(what, least), longest_window / unit + 1) * unit;
}

void time_arguments(Cursor& in, Window& window) {
  const int64_t unit = in.peek().type == Token::Type::word ? unit_milliseconds(in.peek().text) : 0;
  if (unit == 0) in.unexpected("a unit: dd, hh, mi, ss or ms");
  in.take();
  in.expect(",");
  window.length = duration(in, unit, "the length", 1);
  if (window.type == tumbling || (window.type == sliding && !in.is(","))) return;
  in.expect(",");
  window.interval = duration(in, unit, "the interval", window.type == sliding ? 0 : 1);
}

void arguments(Cursor& in, Window& window) {
  if (window.type == state) {
    window.conditions.push_back(grammar::expression(in));
    if (in.accept(",")) window.conditions.push_back(grammar::expression(in));
  } else if (window.type == count) {
    window.length = in.integer("the number of rows", 1);
    if (in.accept(",")) window.interval = in.integer("the step", 0);
  } else {
    time_arguments(in, window);
  }
}

}  // namespace

int64_t unit_milliseconds(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, int64_t>, 5> units{
      {{"dd", day}, {"hh", 3'600'000}, {"mi", 60'000}, {"ss", 1000}, {"ms", 1}}};
  for (const auto& [name, milliseconds] : units) {
    if (equals_ignoring_case(name, unit)) return milliseconds;
  }
  return 0;
}

void check_window(const Window& window) {
  const auto require = [&](bool holds, std::string_view reason) {
    if (!holds) window.place.fail(reason);
  };
  require(window.type == state || window.length > 0, "a window's size must be above 0");
  require(window.length <= longest_window && window.interval <= longest_window,
          "a window cannot be longer than ten years");
  require(window.interval > 0 || (window.type != hopping && window.type != session),
          "this window needs an interval above 0");
  require(window.type != count || window.interval <= window.length,
          "a count window's step cannot exceed its size");
  require(!window.over.when || window.type == sliding, "only a sliding window takes OVER (WHEN …)");
  require(window.over.partition.empty() || window.type == state,
          "only a state window takes OVER (PARTITION BY …)");
  require(window.over.order.empty(), "a window takes no OVER (ORDER BY …)");
}

std::optional<Window> grammar::window(Cursor& in) {
  constexpr std::array<std::pair<std::string_view, Window::Type>, 6> types{
      {{"TUMBLINGWINDOW", tumbling},
       {"HOPPINGWINDOW", hopping},
       {"SLIDINGWINDOW", sliding},
       {"SESSIONWINDOW", session},
       {"COUNTWINDOW", count},
       {"STATEWINDOW", state}}};
  const Place place = in.place();
  for (const auto& [keyword, type] : types) {
    if (!in.is("(", 1) || !in.accept(keyword)) continue;
    Window result{type, place};
    in.expect("(");
    arguments(in, result);
    in.expect(")");
    if (in.accept("FILTER")) {
      in.expect("(");
      in.expect("WHERE");
      result.filter = expression(in);
      in.expect(")");
    }
    if (in.accept("OVER")) result.over = over(in);
    check_window(result);
    return result;
  }
  if (in.is("(", 1) && lower_case(in.peek().text).ends_with("window")) in.unexpected("a window");
  return {};
}

}  // namespace oort::sql
