#include "oort/analytic.hpp"

#include "changes.hpp"
#include "history.hpp"
#include "running.hpp"

namespace oort {
namespace {

constexpr const char* numbers = R"([{"x":4},{"x":1},{"x":null},{"x":7}])";
constexpr const char* modes = R"([{"mode":"run"},{"mode":"run"},{"mode":"stop"}])";

std::vector<Component> earlier_values() {
  using namespace history;
  return {
      analytic<Lag>({"lag", "x[, n[, default[, skipNull]]]",
                     "The value n rows back, or default; n is 1 and NULLs are skipped unless told",
                     "lag(x, 1, 0)", "[0,4,1,1]", numbers}),
      analytic<Latest>({"latest", "x[, default]", "The newest value that is not NULL, or default",
                        "latest(x)", "[4,1,1,7]", numbers}),
  };
}

std::vector<Component> changed_values() {
  using namespace changes;
  return {
      analytic<ChangedValue>({"changed_col", "skipNull, x", "x if it has changed, or else NULL",
                              "changed_col(true, mode)", R"(["run",null,"stop"])", modes}),
      analytic<HadChanged>({"had_changed", "skipNull, x, ...",
                            "Whether any of the values, or any column of *, has changed",
                            "had_changed(true, mode)", "[true,false,true]", modes}),
      function<ChangedColumns>(
          {"changed_cols", "prefix, skipNull, x, ...",
           "A column, with the prefix, for each value or column of * that has changed",
           R"(changed_cols("new_", true, *))", R"([{"new_mode":"run"},{},{"new_mode":"stop"}])",
           modes, OORT_FUNCTION_YIELDS_COLUMNS | OORT_FUNCTION_VOLATILE}),
  };
}

std::vector<Component> running_totals() {
  using namespace totals;
  constexpr const char* parameters = "x[, start, reset]";
  return {
      analytic<Running<Sum>>({"acc_sum", parameters,
                              "The sum so far, or from a start row through a reset row",
                              "acc_sum(x)", "[4,5,5,12]", numbers}),
      analytic<Running<Counter, Value>>(
          {"acc_count", parameters,
           "The number of values so far, or from a start row through a reset row", "acc_count(x)",
           "[1,2,2,3]", numbers}),
      analytic<Running<Mean>>({"acc_avg", parameters,
                               "The mean so far, or from a start row through a reset row",
                               "acc_avg(x)", "[4,2.5,2.5,4]", numbers}),
      analytic<Running<Least>>({"acc_min", parameters,
                                "The least number so far, or from a start row through a reset row",
                                "acc_min(x)", "[4,1,1,1]", numbers}),
      analytic<Running<Greatest>>(
          {"acc_max", parameters,
           "The greatest number so far, or from a start row through a reset row", "acc_max(x)",
           "[4,4,4,7]", numbers}),
  };
}

}  // namespace
}  // namespace oort

OORT_PLUGIN("analytic", OORT_VERSION, oort::earlier_values(), oort::changed_values(),
            oort::running_totals());
