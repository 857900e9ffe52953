// The aggregates that keep a few numbers, however many rows they see.
#pragma once

#include <cmath>

#include "oort/pack.hpp"
#include "oort/parameters.hpp"
#include "oort/results.hpp"

namespace oort::totals {

/// A sum of floats that carries its own rounding error (Knuth's two-sum).
class FloatSum {
 public:
  void add(double term) {
    const double sum = sum_ + term;
    const double taken = sum - sum_;
    error_ += (sum_ - (sum - taken)) + (term - taken);
    sum_ = sum;
  }

  [[nodiscard]] long double value() const {
    return std::isfinite(sum_) ? static_cast<long double>(sum_) + error_ : sum_;
  }

  void save(Packer& out) const {
    out.real(sum_);
    out.real(error_);
  }
  void restore(Unpacker& in) {
    sum_ = in.real();
    error_ = in.real();
  }

 private:
  double sum_ = 0;
  double error_ = 0;
};

class Counter {
 public:
  void add(Value x) { count_ += x.is_null() ? 0 : 1; }
  [[nodiscard]] Value result() const { return Value::integer(count_); }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const { out.integer(count_); }
  void restore(Unpacker& in) { count_ = in.integer(); }

 private:
  int64_t count_ = 0;
};

/// Integers add up exactly, so only the final sum can overflow.
class Sum {
 public:
  void add(Number x) {
    if (x.is_integer()) {
      integers_ += widen(x);
      flags_ |= x.flags;
    } else {
      floats_.add(x.as.real);
      has_floats_ = true;
    }
    ++count_;
  }

  [[nodiscard]] Value result() const {
    if (count_ == 0) return Value::null();
    return has_floats_ ? to_result(static_cast<double>(total())) : narrow(integers_, flags_);
  }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const {
    out.integer(static_cast<int64_t>(integers_ >> 64));
    out.count(static_cast<uint64_t>(integers_));
    floats_.save(out);
    out.count(count_);
    out.count(flags_);
    out.count(has_floats_ ? 1 : 0);
  }
  void restore(Unpacker& in) {
    integers_ = WideInteger{in.integer()} << 64;
    integers_ |= in.count();
    floats_.restore(in);
    count_ = in.count();
    flags_ = static_cast<uint16_t>(in.count());
    has_floats_ = in.count() != 0;
  }

 protected:
  [[nodiscard]] long double total() const {
    return floats_.value() + static_cast<long double>(integers_);
  }
  [[nodiscard]] uint64_t count() const { return count_; }

 private:
  WideInteger integers_ = 0;
  FloatSum floats_;
  uint64_t count_ = 0;
  uint16_t flags_ = 0;
  bool has_floats_ = false;
};

struct Mean : Sum {
  [[nodiscard]] Value result() const {
    return count() == 0 ? Value::null() : to_result(static_cast<double>(total() / count()));
  }
};

/// The first of the least or greatest numbers, texts or times.
template <bool greatest>
class Extreme {
 public:
  void add(const Value& x) {
    const std::partial_ordering order = compare(x, *best_);
    if (order == std::partial_ordering::unordered) [[unlikely]]
      return add_unordered(x);
    if (greatest ? std::is_gt(order) : std::is_lt(order)) best_.assign(x);
  }
  [[nodiscard]] Value result() const { return or_null(*best_); }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const { out.value(*best_); }
  void restore(Unpacker& in) { best_.assign(in.value()); }

 private:
  void add_unordered(const Value& x) {
    if (x.is_null() || (x.is_number() && std::isnan(x.number()))) return;
    if (!x.is_number() && !x.is_string() && !x.is_time()) {
      throw Error("needs numbers, text or times, not " + describe(x));
    }
    if (!best_->is_null())
      throw Error("cannot compare " + describe(x) + " with " + describe(*best_));
    best_.assign(x);
  }

  OwnedValue best_;
};

using Least = Extreme<false>;
using Greatest = Extreme<true>;

}  // namespace oort::totals
