#include "expr/access.hpp"

#include <fmt/core.h>

#include "oort/compare.hpp"

namespace oort::expr {
namespace {

Value not_an_array(const Value& value, Arena arena) {
  return arena.error(fmt::format("cannot index {}", value.type_name()));
}

constexpr Value not_whole = Value::error("an index must be a whole number");

/// Counts a negative index from the end.
int64_t position(int64_t index, const Value& array) {
  return index < 0 ? index + array.size : index;
}

Value element_at(Arena arena, const Value& array, const Value& index) {
  if (array.is_null() || index.is_null()) return Value::null();
  if (!array.is_array()) return not_an_array(array, arena);
  const auto given = whole_number(index);
  if (!given) return not_whole;
  const int64_t at = position(*given, array);
  if (at < 0 || at >= array.size) {
    return arena.error(fmt::format("index {} is outside an array of {}", *given, array.size));
  }
  return array.items()[at];
}

Value slice_of(Arena arena, const Value& array, const Value& from, const Value& to) {
  if (array.is_null()) return Value::null();
  if (!array.is_array()) return not_an_array(array, arena);
  const auto first = from.is_null() ? 0 : whole_number(from);
  const auto last = to.is_null() ? array.size : whole_number(to);
  if (!first || !last) return not_whole;
  const int64_t start = position(*first, array);
  const int64_t end = position(*last, array);
  if (start < 0 || start >= array.size || end > array.size || start > end) {
    return arena.error(
        fmt::format("slice [{}:{}] does not fit an array of {}", *first, *last, array.size));
  }
  // Odd, but rules rely on it: bounds that are written the same give the element.
  return *first == *last ? array.items()[start]
                         : Value::array(array.items().subspan(start, end - start));
}

}  // namespace

ExprPtr member(const ExprPtr& object, std::string key) {
  return row_by_row([key = std::move(key)](Arena, const Value& value) { return value.find(key); },
                    object);
}

ExprPtr element(const ExprPtr& array, const ExprPtr& index) {
  return row_by_row(&element_at, array, index);
}

ExprPtr slice(const ExprPtr& array, const ExprPtr& from, const ExprPtr& to) {
  return row_by_row(&slice_of, array, from, to);
}

}  // namespace oort::expr
