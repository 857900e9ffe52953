#include <random>

#include "../aggregate/totals.hpp"
#include "building.hpp"
#include "oort/function.hpp"
#include "sets.hpp"

namespace oort::array {
namespace {

constexpr const char* numbers = R"([{"a":[3,1,3,2]}])";
constexpr const char* two_arrays = R"([{"a":[3,1,3],"b":[1,2]}])";

Value element_at(NonEmpty<Value> whole, NonEmpty<Value> place) {
  if (whole.is_object()) {
    if (!place.is_string()) throw Error("a key must be text, not " + describe(place));
    return or_null(whole.find(place.text()));
  }
  if (!whole.is_array()) throw Error("needs an array or an object, not " + describe(whole));
  const std::optional<int64_t> index = whole_number(place);
  if (!index) throw Error("an index must be a whole number, not " + describe(place));
  const int64_t size = whole.size;
  if (*index >= size || *index < -size) {
    throw Error("index " + describe(place) + " is outside an array of " + std::to_string(size));
  }
  return whole.items()[*index < 0 ? size + *index : *index];
}

int64_t first_position(std::optional<Items> items, Value wanted) {
  for (int64_t index = 0; items && index < std::ssize(*items); ++index) {
    if (same((*items)[index], wanted)) return index;
  }
  return -1;
}

int64_t last_position(std::optional<Items> items, Value wanted) {
  int64_t index = items ? std::ssize(*items) - 1 : -1;
  while (index >= 0 && !same((*items)[index], wanted)) --index;
  return index;
}

Value without(Items items, Value unwanted, Arena arena) {
  const std::span<Value> kept = arena.allocate<Value>(items.size());
  const auto end = std::copy_if(items.begin(), items.end(), kept.begin(),
                                [&](const Value& item) { return !same(item, unwanted); });
  return Value::array({kept.begin(), end});
}

/// What the aggregate gives for these items.
template <class Total>
Value total_of(std::optional<Items> items, Arena arena) {
  Total total;
  for (const Value& item : items.value_or(Items())) total.add(item);
  return arena.clone(total.result());
}

class Shuffle {
 public:
  Value operator()(NonEmpty<Items> items, Arena arena) {
    const std::span<Value> shuffled = arena.copy<Value>(items);
    std::shuffle(shuffled.begin(), shuffled.end(), generator_);
    return Value::array(shuffled);
  }

 private:
  std::mt19937 generator_{std::random_device()()};
};

Value unnest(std::optional<Items> items) {
  if (!items) return Value::error("argument 1 must be an array, not NULL");
  return items->empty() ? Value::error("the array is empty") : Value::array(*items);
}

std::vector<Component> reading() {
  return {
      function({"cardinality", "a", "The number of items; 0 for what is no array", "cardinality(a)",
                "4", numbers},
               [](Value a) -> int64_t { return a.is_array() || a.is_bytes() ? a.size : 0; }),
      function<&total_of<totals::Counter>>({"array_cardinality", "a",
                                            "The number of items that are not NULL",
                                            "array_cardinality(a)", "2", R"([{"a":[1,null,3]}])"}),
      function<&element_at>({"element_at", "a, index",
                             "The item at an index, from 0 or back from -1; or an object's member",
                             "element_at(a, -1)", "2", numbers}),
      function<&first_position>({"array_position", "a, x", "The index of the first x, or -1",
                                 "array_position(a, 3)", "0", numbers}),
      function<&last_position>({"array_last_position", "a, x", "The index of the last x, or -1",
                                "array_last_position(a, 3)", "2", numbers}),
      function({"array_contains", "a, x", "Whether x is among the items", "array_contains(a, 2)",
                "true", numbers},
               [](std::optional<Items> a, Value x) { return first_position(a, x) >= 0; }),
      function<&total_of<totals::Least>>(
          {"array_min", "a", "The least number, text or time", "array_min(a)", "1", numbers}),
      function<&total_of<totals::Greatest>>(
          {"array_max", "a", "The greatest number, text or time", "array_max(a)", "3", numbers}),
      function<&join_items>({"array_join", "a, separator[, nullText]",
                             "The items as one text; NULLs are left out, or written as nullText",
                             R"(array_join(a, "-"))", R"("3-1-3-2")", numbers}),
      function<&unnest>({"unnest", "a", "A row for each item; an object's members become columns",
                         "unnest(a)", "[7,8,9]", R"([{"a":[7,8]},{"a":[9]}])",
                         OORT_FUNCTION_YIELDS_ROWS}),
  };
}

std::vector<Component> building() {
  return {
      function<&create>({"array_create", "x, ...", "An array of the arguments, without the NULLs",
                         R"(array_create(1, "on"))", R"([1,"on"])"}),
      function<&repeat>({"repeat", "x, n", "An array of n copies of x", "repeat(0, 3)", "[0,0,0]"}),
      function<&sequence>({"sequence", "first, last[, step]",
                           "The whole numbers from first through last; the step is 1 or -1",
                           "sequence(0, 10, 5)", "[0,5,10]"}),
      function<&concatenate>({"array_concat", "a, ...", "The items of all the arrays",
                              "array_concat(a, b)", "[3,1,3,1,2]", two_arrays}),
      function<&flatten>({"array_flatten", "a", "Replaces each inner array with its items",
                          "array_flatten(a)", "[1,2,3,[4]]", R"([{"a":[[1,2],3,[[4]]]}])"}),
      function<&without>({"array_remove", "a, x", "The array without any x", "array_remove(a, 3)",
                          "[1,2]", numbers}),
      function<&sorted>({"array_sort", "a", "The items in order: numbers, then text, NULLs last",
                         "array_sort(a)", "[1,2,3,3]", numbers}),
      function<Shuffle>({"array_shuffle", "a", "The items in random order", "array_shuffle(a)",
                         nullptr, numbers, OORT_FUNCTION_VOLATILE}),
  };
}

std::vector<Component> sets() {
  return {
      function<&without_repeated_scalars>({"array_distinct", "a",
                                           "Drops repeated items, except arrays and objects",
                                           "array_distinct(a)", "[3,1,2]", numbers}),
      function<&contains_any>({"array_contains_any", "a, b", "Whether the arrays share an item",
                               "array_contains_any(a, b)", "true", two_arrays}),
      function<&intersect>({"array_intersect", "a, b", "The distinct items of b that are in a",
                            "array_intersect(a, b)", "[1]", two_arrays}),
      function<&unite>({"array_union", "a, b", "The distinct items that are in either",
                        "array_union(a, b)", "[3,1,2]", two_arrays}),
      function<&except>({"array_except", "a, b", "The distinct items of a that are not in b",
                         "array_except(a, b)", "[3]", two_arrays}),
  };
}

}  // namespace
}  // namespace oort::array

OORT_PLUGIN("array", OORT_VERSION, oort::array::reading(), oort::array::building(),
            oort::array::sets());
