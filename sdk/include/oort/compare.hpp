// Order, equality and hashing of values, as rules understand them: 1 equals 1.0.
#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <functional>
#include <optional>

#include "oort/value.hpp"

namespace oort {

/// The number as a signed integer, if it is whole and fits.
inline std::optional<int64_t> whole_number(const Value& value) {
  if (value.type == OORT_INT) return value.as.integer;
  const bool fits = value.type == OORT_FLOAT && value.as.real >= -0x1p63 && value.as.real < 0x1p63;
  if (!fits) return {};
  const auto whole = static_cast<int64_t>(value.as.real);
  return static_cast<double>(whole) == value.as.real ? std::optional(whole) : std::nullopt;
}

namespace detail {

/// Holds every INT and UINT.
__extension__ using WideInteger = __int128;

inline WideInteger widen(const Value& integer) {
  return integer.type == OORT_INT ? WideInteger{integer.as.integer} : WideInteger{integer.as.large};
}

}  // namespace detail

/// Exact, also between a float and an integer that no float can hold.
inline std::partial_ordering compare_numbers(const Value& left, const Value& right) {
  if (left.type == OORT_INT && right.type == OORT_INT) return left.as.integer <=> right.as.integer;
  if (const auto order = left.number() <=> right.number(); std::is_neq(order)) return order;
  if (left.type == OORT_FLOAT && right.type == OORT_FLOAT) return std::partial_ordering::equivalent;
  const auto exact = [](const Value& value) {
    return value.is_integer() ? detail::widen(value)
                              : static_cast<detail::WideInteger>(value.as.real);
  };
  return exact(left) <=> exact(right);
}

/// The order of two numbers, texts, byte strings, times or booleans; otherwise unordered.
inline std::partial_ordering compare(const Value& left, const Value& right) {
  if (left.is_number() && right.is_number()) return compare_numbers(left, right);
  if (left.type != right.type) return std::partial_ordering::unordered;
  if (left.is_string() || left.is_bytes()) return left.text() <=> right.text();
  if (left.is_time() || left.is_bool()) return left.as.integer <=> right.as.integer;
  return std::partial_ordering::unordered;
}

/// Equality by content, for any types. NULL is the same as NULL, and key order does not count.
inline bool same(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return left.is_null() && right.is_null();
  if (left.is_array() && right.is_array()) {
    return std::ranges::equal(left.items(), right.items(), &same);
  }
  if (left.is_object() && right.is_object()) {
    if (left.size != right.size) return false;
    const Member* beside = right.members().data();
    return std::ranges::all_of(left.members(), [&](const Member& member) {
      const Member& guess = *beside++;
      const Value other =
          guess.name() == member.name() ? guess.content() : right.find(member.name());
      return !other.is_missing() && same(member.value, other);
    });
  }
  return std::is_eq(compare(left, right));
}

/// Values that are the `same` have one hash.
inline size_t hash(const Value& value) {
  const auto mix = [](uint64_t bits) {
    bits = (bits ^ (bits >> 32U)) * 0x9E3779B97F4A7C15ULL;
    return static_cast<size_t>(bits ^ (bits >> 29U));
  };
  if (value.is_null()) return 0;
  if (value.is_number()) {
    const auto whole = whole_number(value);
    return mix(whole ? static_cast<uint64_t>(*whole) : std::bit_cast<uint64_t>(value.number()));
  }
  if (value.is_bool() || value.is_time()) return mix(static_cast<uint64_t>(value.as.integer));
  size_t result = value.size;
  if (value.is_array()) {
    for (const Value& item : value.items()) result = mix(result * 31 + hash(item));
  } else if (value.is_object()) {
    for (const Member& member : value.members()) {
      result += mix(hash(Value::string(member.name())) * 31 + hash(member.value));
    }
  } else {
    result = std::hash<std::string_view>{}(value.text());
  }
  return result;
}

/// For hash tables keyed by values.
struct ValueHash {
  size_t operator()(const Value& value) const { return hash(value); }
};
struct ValueSame {
  bool operator()(const Value& left, const Value& right) const { return same(left, right); }
};

}  // namespace oort
