// The functions that give an earlier value.
#pragma once

#include <vector>

#include "oort/pack.hpp"
#include "oort/parameters.hpp"

namespace oort::history {

class Lag {
 public:
  using Offset = Omittable<Constant<Count>>;

  Value update(Value x, Offset offset, Omittable<Value> fallback, Omittable<bool> skip_nulls,
               Arena arena) {
    const Value earlier = peek(x, offset, fallback, arena);
    if (!x.is_null() || !skip_nulls.value_or(true)) store(x, distance(offset));
    return earlier;
  }

  [[nodiscard]] Value peek(Value x, Offset offset, Omittable<Value> fallback, Arena arena) const {
    const size_t back = distance(offset);
    if (back == 0) return x;
    if (back > ring_.size()) return fallback.value_or(Value::null());
    return arena.clone(stored(ring_.size() - back));
  }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const {
    out.count(ring_.size());
    for (size_t index = 0; index < ring_.size(); ++index) out.value(stored(index));
  }
  void restore(Unpacker& in) {
    ring_.resize(in.length());
    for (OwnedValue& value : ring_) value.assign(in.value());
  }

 private:
  static size_t distance(Offset offset) { return offset ? (**offset).number : 1; }

  /// Counted from the oldest.
  [[nodiscard]] const Value& stored(size_t index) const {
    return *ring_[(oldest_ + index) % ring_.size()];
  }

  void store(const Value& x, size_t capacity) {
    if (ring_.size() < capacity) {
      ring_.emplace_back(x);
    } else if (capacity > 0) {
      ring_[oldest_].assign(x);
      oldest_ = (oldest_ + 1) % ring_.size();
    }
  }

  std::vector<OwnedValue> ring_;
  size_t oldest_ = 0;  // It moves only once the ring is full.
};

class Latest {
 public:
  Value update(Value x, Omittable<Value> fallback, Arena arena) {
    if (x.is_null()) return peek(x, fallback, arena);
    latest_.assign(x);
    return x;
  }

  [[nodiscard]] Value peek(Value /*x*/, Omittable<Value> fallback, Arena arena) const {
    return latest_->is_null() ? fallback.value_or(Value::null()) : arena.clone(*latest_);
  }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const { out.value(*latest_); }
  void restore(Unpacker& in) { latest_.assign(in.value()); }

 private:
  OwnedValue latest_;
};

}  // namespace oort::history
