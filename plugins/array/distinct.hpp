#pragma once

#include <bit>

#include "oort/arena.hpp"
#include "oort/parameters.hpp"

namespace oort {

/// A set of values, in order of first appearance. It lives in an arena, as a row's results do.
class Distinct {
 public:
  /// For at most `capacity` values.
  Distinct(size_t capacity, Arena arena)
      : items_(arena.allocate<Value>(capacity)),
        slots_(arena.filled<uint32_t>(std::bit_ceil(2 * capacity), vacant)) {}

  /// Adds the value if it is new, and gives its place among the items.
  size_t add(const Value& value) {
    uint32_t& place = slot(value);
    if (place == vacant) {
      place = size_++;
      items_[place] = value;
    }
    return place;
  }
  void add_all(Items values) {
    for (const Value& value : values) add(value);
  }

  [[nodiscard]] bool contains(const Value& value) const { return slot(value) != vacant; }
  [[nodiscard]] Items items() const { return items_.first(size_); }

 private:
  static constexpr uint32_t vacant = ~uint32_t{0};

  [[nodiscard]] uint32_t& slot(const Value& value) const {
    for (size_t index = hash(value);; ++index) {
      uint32_t& place = slots_[index & (slots_.size() - 1)];
      if (place == vacant || same(items_[place], value)) return place;
    }
  }

  std::span<Value> items_;
  std::span<uint32_t> slots_;
  uint32_t size_ = 0;
};

}  // namespace oort
