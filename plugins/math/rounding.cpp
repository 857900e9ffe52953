#include "rounding.hpp"

#include <cmath>

#include "oort/results.hpp"

namespace oort::math {
namespace {

enum class Direction { nearest, towards_zero };

Value shorten_integer(const Value& x, int64_t digits, Direction direction) {
  constexpr int64_t past_every_integer = -21;
  WideInteger unit = 1;
  for (int64_t place = std::max(digits, past_every_integer); place < 0; ++place) unit *= 10;
  WideInteger number = widen(x);
  if (direction == Direction::nearest) number += (number < 0 ? -unit : unit) / 2;
  return narrow(number - number % unit, OORT_VALUE_UNDECLARED);
}

double shorten_float(double x, int64_t digits, Direction direction) {
  constexpr int64_t most_places = std::numeric_limits<double>::max_exponent10;
  if (digits > most_places) return x;
  if (digits < -most_places) return 0;
  const double power = std::pow(10.0, static_cast<double>(std::abs(digits)));
  const auto unscale = [&](double units) { return digits < 0 ? units * power : units / power; };

  const double scaled = digits < 0 ? x / power : x * power;
  if (!(std::abs(scaled) < 0x1p52)) return x;  // It has no digits in those places.
  double units = std::round(scaled);
  if (direction == Direction::towards_zero && std::abs(unscale(units)) > std::abs(x)) {
    units -= std::copysign(1.0, x);
  }
  return units == 0 ? 0 : unscale(units);
}

Value shorten(const Value& x, int64_t digits, Direction direction) {
  return x.is_integer() ? shorten_integer(x, digits, direction)
                        : to_result(shorten_float(x.as.real, digits, direction));
}

}  // namespace

Value round_to(Number x, int64_t digits) { return shorten(x, digits, Direction::nearest); }

Value truncate_to(Number x, int64_t digits) { return shorten(x, digits, Direction::towards_zero); }

}  // namespace oort::math
