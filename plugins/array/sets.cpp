#include "sets.hpp"

#include "distinct.hpp"
#include "oort/error.hpp"

namespace oort::array {
namespace {

/// With room for `more`.
Distinct set_of(Items items, Arena arena, size_t more = 0) {
  Distinct set(items.size() + more, arena);
  set.add_all(items);
  return set;
}

}  // namespace

bool contains_any(std::optional<Items> items, std::optional<Items> wanted, Arena arena) {
  if (!items) return false;
  if (!wanted) throw Error("argument 2 must be an array, not NULL");
  const Distinct set = set_of(*wanted, arena);
  return std::ranges::any_of(*items, [&](const Value& item) { return set.contains(item); });
}

Value intersect(NonEmpty<Items> left, NonEmpty<Items> right, Arena arena) {
  const Distinct wanted = set_of(left, arena);
  Distinct both(right.size(), arena);
  for (const Value& item : right) {
    if (wanted.contains(item)) both.add(item);
  }
  return Value::array(both.items());
}

Value unite(std::optional<Items> left, std::optional<Items> right, Arena arena) {
  const Items more = right.value_or(Items());
  Distinct either = set_of(left.value_or(Items()), arena, more.size());
  either.add_all(more);
  return Value::array(either.items());
}

Value except(Items items, std::optional<Items> unwanted, Arena arena) {
  Distinct seen = set_of(unwanted.value_or(Items()), arena, items.size());
  const size_t unwanted_count = seen.items().size();
  seen.add_all(items);
  return Value::array(seen.items().subspan(unwanted_count));
}

Value without_repeated_scalars(NonEmpty<Items> items, Arena arena) {
  Distinct seen(items.size(), arena);
  const std::span<Value> kept = arena.allocate<Value>(items.size());
  const auto end = std::copy_if(items.begin(), items.end(), kept.begin(), [&](const Value& item) {
    const size_t next_place = seen.items().size();
    return item.is_array() || item.is_object() || seen.add(item) == next_place;
  });
  return Value::array({kept.begin(), end});
}

}  // namespace oort::array
