#include "oort/aggregate.hpp"

#include "collections.hpp"
#include "statistics.hpp"
#include "totals.hpp"

namespace oort {
namespace {

constexpr const char* numbers = R"([{"x":4},{"x":1},{"x":null},{"x":7}])";

std::vector<Component> total_aggregates() {
  using namespace totals;
  return {
      aggregate<Counter>({"count", "x", "The number of rows where x is not NULL; count(*) has all",
                          "count(x)", "3", numbers})
          .also("inc_count"),
      aggregate<Sum>({"sum", "x", "The sum", "sum(x)", "12", numbers}).also("inc_sum"),
      aggregate<Mean>({"avg", "x", "The mean", "avg(x)", "4", numbers}).also("inc_avg"),
      aggregate<Least>({"min", "x", "The least number, text or time", "min(x)", "1", numbers})
          .also("inc_min"),
      aggregate<Greatest>({"max", "x", "The greatest number, text or time", "max(x)", "7", numbers})
          .also("inc_max"),
  };
}

std::vector<Component> statistical_aggregates() {
  using namespace statistics;
  return {
      aggregate<Variance<Of::population>>(
          {"var", "x", "The variance of a population", "var(x)", "6", numbers}),
      aggregate<Variance<Of::sample>>(
          {"vars", "x", "The variance of a sample; NULL for one value", "vars(x)", "9", numbers}),
      aggregate<Deviation<Of::population>>({"stddev", "x", "The standard deviation of a population",
                                            "stddev(x)", "2.449489742783178", numbers}),
      aggregate<Deviation<Of::sample>>({"stddevs", "x",
                                        "The standard deviation of a sample; NULL for one value",
                                        "stddevs(x)", "3", numbers}),
      aggregate<Median>({"median", "x", "The middle value, or the mean of the middle two",
                         "median(x)", "4", numbers}),
      aggregate<ContinuousPercentile>({"percentile_cont", "x, p",
                                       "The value at fraction p of the way up, interpolated",
                                       "percentile_cont(x, 0.75)", "5.5", numbers}),
      aggregate<DiscretePercentile>({"percentile_disc", "x, p",
                                     "The least value that at least fraction p do not exceed",
                                     "percentile_disc(x, 0.75)", "7", numbers}),
  };
}

std::vector<Component> collecting_aggregates() {
  using namespace collections;
  return {
      aggregate<Collection>({"collect", "x", "All values as an array, NULLs too; x may be *",
                             "collect(x)", "[4,1,null,7]", numbers})
          .also("inc_collect"),
      aggregate<Last>({"last_value", "x, skipNull", "The last value; x may be *",
                       "last_value(x, true)", "1", R"([{"x":4},{"x":1},{"x":null}])"})
          .also("inc_last_value"),
      aggregate<Merge>({"merge_agg", "object",
                        "The members of all the objects, or of *; a later one replaces an earlier",
                        "merge_agg(*)", R"({"rpm":940,"volts":398})",
                        R"([{"rpm":900},{"volts":398},{"rpm":940}])"})
          .also("inc_merge_agg"),
      aggregate<Deduplication>(
          {"deduplicate", "x, all, *",
           "With all, the first row for each x; otherwise the last row if its x is new, or NULL",
           "deduplicate(tag, true)", R"([{"tag":"a","gate":1},{"tag":"b","gate":3}])",
           R"([{"tag":"a","gate":1},{"tag":"a","gate":2},{"tag":"b","gate":3}])"}),
  };
}

}  // namespace
}  // namespace oort

OORT_PLUGIN("aggregate", OORT_VERSION, oort::total_aggregates(), oort::statistical_aggregates(),
            oort::collecting_aggregates());
