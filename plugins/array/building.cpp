#include "building.hpp"

namespace oort::array {
namespace {

Value array_or_null(Items items) { return items.empty() ? Value::null() : Value::array(items); }

/// The items of all the parts, in one array.
Value gather(const auto& parts, auto items_of, Arena arena, SizeLimit limit) {
  size_t count = 0;
  for (const auto& part : parts) count += items_of(part).size();
  limit.check(count, sizeof(Value));
  const std::span<Value> items = arena.allocate<Value>(count);
  auto next = items.begin();
  for (const auto& part : parts) next = std::ranges::copy(items_of(part), next).out;
  return array_or_null(items);
}

/// The bytes that a copy of the value takes.
size_t footprint(const Value& value) {
  size_t size = sizeof(Value);
  if (value.is_array()) {
    for (const Value& item : value.items()) size += footprint(item);
  } else if (value.is_object()) {
    for (const Member& member : value.members()) size += member.key.size + footprint(member.value);
  } else if (value.is_string() || value.is_bytes()) {
    size += value.size;
  }
  return size;
}

enum class Kind { number, text, time, boolean, bytes, unordered, null };

Kind kind_of(const Value& value) {
  if (value.is_number()) return std::isnan(value.number()) ? Kind::unordered : Kind::number;
  if (value.is_string()) return Kind::text;
  if (value.is_time()) return Kind::time;
  if (value.is_bool()) return Kind::boolean;
  if (value.is_bytes()) return Kind::bytes;
  return value.is_null() ? Kind::null : Kind::unordered;
}

}  // namespace

Value create(Rest<> values) {
  const auto nulls = std::ranges::remove_if(values, &Value::is_null);
  return array_or_null(values.first(values.size() - nulls.size()));
}

Value concatenate(Rest<std::optional<Items>, 1> arrays, Arena arena, SizeLimit limit) {
  const auto items_of = [](const std::optional<Items>& array) { return array.value_or(Items()); };
  return gather(arrays, items_of, arena, limit);
}

Value flatten(NonEmpty<Items> items, Arena arena, SizeLimit limit) {
  const auto items_of = [](const Value& item) {
    return item.is_array() ? item.items() : Items(&item, 1);
  };
  return gather(items, items_of, arena, limit);
}

Value repeat(NonEmpty<Value> item, Count times, Arena arena, SizeLimit limit) {
  limit.check(times, footprint(item));
  return Value::array(arena.filled<Value>(times, item));
}

Value sequence(int64_t first, int64_t last, Omittable<int64_t> step, Arena arena, SizeLimit limit) {
  const int64_t stride = step.value_or(first <= last ? 1 : -1);
  if (stride == 0) throw Error("the step must not be 0");
  const WideInteger count = std::max<WideInteger>((WideInteger{last} - first + stride) / stride, 0);
  limit.check(count, sizeof(Value));
  const std::span<Value> items = arena.allocate<Value>(static_cast<size_t>(count));
  WideInteger number = first;
  for (Value& item : items) {
    item = Value::integer(static_cast<int64_t>(number));
    number += stride;
  }
  return Value::array(items);
}

Value sorted(NonEmpty<Items> items, Arena arena) {
  const std::span<Value> result = arena.copy<Value>(items);
  std::stable_sort(result.begin(), result.end(), [](const Value& left, const Value& right) {
    const std::partial_ordering order = compare(left, right);
    return order == std::partial_ordering::unordered ? kind_of(left) < kind_of(right)
                                                     : std::is_lt(order);
  });
  return Value::array(result);
}

std::string_view join_items(NonEmpty<Items> items, std::string_view separator,
                            Omittable<std::string_view> null_text, Arena arena, SizeLimit limit) {
  const std::span<std::string_view> texts = arena.allocate<std::string_view>(items.size());
  const std::string_view for_null = null_text.value_or("");
  size_t count = 0;
  for (const Value& item : items) {
    if (item.is_null() && for_null.empty()) continue;
    texts[count++] = item.is_null() ? for_null : text_of(item, arena);
  }
  return join(texts.first(count), separator, arena, limit);
}

}  // namespace oort::array
