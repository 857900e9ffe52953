// Spread and rank.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "totals.hpp"

namespace oort::statistics {

enum class Of { population, sample };

/// It sums distances from the first value, so that large values close together lose no digits.
template <Of of>
class Variance {
 public:
  void add(Number x) {
    if (count_++ == 0) origin_ = x;
    const double distance = x.is_integer() && origin_.is_integer()
                                ? static_cast<double>(widen(x) - widen(origin_))
                                : x.number() - origin_.number();
    distances_.add(distance);
    squares_.add(distance * distance);
  }

  [[nodiscard]] std::optional<double> result() const {
    const int64_t freedom = of == Of::sample ? count_ - 1 : count_;
    if (freedom <= 0) return {};
    const long double spread = squares_.value() - distances_.value() * distances_.value() / count_;
    return static_cast<double>(std::max(spread, 0.0L) / freedom);
  }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const {
    out.integer(count_);
    out.value(origin_);
    distances_.save(out);
    squares_.save(out);
  }
  void restore(Unpacker& in) {
    count_ = in.integer();
    origin_ = in.value();
    distances_.restore(in);
    squares_.restore(in);
  }

 private:
  int64_t count_ = 0;
  Value origin_;
  totals::FloatSum distances_;
  totals::FloatSum squares_;
};

template <Of of>
struct Deviation : Variance<of> {
  [[nodiscard]] std::optional<double> result() const {
    const std::optional<double> variance = Variance<of>::result();
    return variance ? std::optional(std::sqrt(*variance)) : std::nullopt;
  }
};

/// Keeps every number. The fraction is that of the first row.
class Percentile {
 public:
  void add(Number x, Between<0, 1, double> fraction) {
    if (std::isnan(x.number())) return;
    if (numbers_.empty()) fraction_ = fraction;
    numbers_.push_back(x);
  }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const {
    out.real(fraction_);
    out.value(Value::array(numbers_));
  }
  void restore(Unpacker& in) {
    fraction_ = in.real();
    const Items numbers = in.value().items();
    numbers_.assign(numbers.begin(), numbers.end());
  }

 protected:
  /// On the line between the two numbers nearest to the fraction.
  Value interpolated() {
    if (numbers_.empty()) return Value::null();
    const double place = fraction_ * static_cast<double>(numbers_.size() - 1);
    const auto rank = static_cast<size_t>(place);
    const double beyond = place - static_cast<double>(rank);
    const Value below = ranked(rank);
    if (beyond == 0) return below;
    return to_result(std::lerp(below.number(), ranked(rank + 1).number(), beyond));
  }

  /// The least number that, with those below it, makes up the fraction.
  Value nearest() {
    if (numbers_.empty()) return Value::null();
    const auto size = static_cast<double>(numbers_.size());
    double count = std::ceil(fraction_ * size);
    if ((count - 1) / size >= fraction_) --count;  // 0.07 * 100 comes out above 7.
    return ranked(static_cast<size_t>(std::max(count, 1.0)) - 1);
  }

 private:
  Value ranked(size_t rank) {
    const auto place = numbers_.begin() + static_cast<ptrdiff_t>(rank);
    std::nth_element(numbers_.begin(), place, numbers_.end(),
                     [](const Value& left, const Value& right) {
                       return std::is_lt(compare_numbers(left, right));
                     });
    return *place;
  }

  double fraction_ = 0;
  std::vector<Value> numbers_;
};

struct ContinuousPercentile : Percentile {
  Value result() { return undeclared(interpolated()); }
};

struct DiscretePercentile : Percentile {
  Value result() { return undeclared(nearest()); }
};

struct Median : Percentile {
  void add(Number x) { Percentile::add(x, {0.5}); }
  Value result() { return interpolated(); }
};

}  // namespace oort::statistics
