// Integers stay exact. If both are declared, `/` truncates and overflow is an error; if either
// came from schemaless data, what does not fit becomes a float, as it would have been in eKuiper.
#include "expr/arithmetic.hpp"

#include <fmt/core.h>

#include <cmath>

#include "oort/compare.hpp"

namespace oort::expr {
namespace {

using sql::Kind;
using Wide = detail::WideInteger;

constexpr Value overflow = Value::error("the result is out of range");
constexpr Value by_zero = Value::error("division by zero");

template <Kind kind>
constexpr bool is_bitwise = kind == Kind::bit_and || kind == Kind::bit_or || kind == Kind::bit_xor;

template <Kind kind>
constexpr bool is_division = kind == Kind::divide || kind == Kind::remainder;

template <Kind kind>
Value on_floats(double left, double right) {
  if (is_division<kind> && right == 0) return by_zero;
  const double result = kind == Kind::add        ? left + right
                        : kind == Kind::subtract ? left - right
                        : kind == Kind::multiply ? left * right
                        : kind == Kind::divide   ? left / right
                                                 : std::fmod(left, right);
  return std::isfinite(result) ? Value::real(result) : overflow;
}

/// Nothing if even 128 bits do not hold it.
template <Kind kind>
std::optional<Wide> exactly(Wide left, Wide right) {
  if constexpr (kind == Kind::add) return left + right;
  if constexpr (kind == Kind::subtract) return left - right;
  if constexpr (kind == Kind::divide) return left / right;
  if constexpr (kind == Kind::remainder) return left % right;
  if constexpr (kind == Kind::bit_and) return left & right;
  if constexpr (kind == Kind::bit_or) return left | right;
  if constexpr (kind == Kind::bit_xor) return left ^ right;
  Wide product = 0;
  return __builtin_mul_overflow(left, right, &product) ? std::nullopt : std::optional(product);
}

template <Kind kind>
Value on_integers(const Value& left, const Value& right) {
  const uint16_t flags = (left.flags | right.flags) & OORT_VALUE_UNDECLARED;
  const Wide a = detail::widen(left);
  const Wide b = detail::widen(right);
  if (is_division<kind> && b == 0) return by_zero;
  if (kind != Kind::divide || flags == 0 || a % b == 0) {
    const auto result = exactly<kind>(a, b);
    if (result && *result >= INT64_MIN && *result <= INT64_MAX) [[likely]] {
      return Value::integer(static_cast<int64_t>(*result), flags);
    }
    const bool may_be_unsigned = flags != 0 || left.type == OORT_UINT || right.type == OORT_UINT;
    if (result && may_be_unsigned && *result > 0 && *result <= UINT64_MAX) {
      return Value::unsigned_integer(static_cast<uint64_t>(*result), flags);
    }
  }
  return flags == 0 || is_bitwise<kind> ? overflow : on_floats<kind>(left.number(), right.number());
}

/// A whole float as an integer; anything else as it is.
Value as_integer(const Value& value) {
  const auto whole = value.type == OORT_FLOAT ? whole_number(value) : std::nullopt;
  return whole ? Value::integer(*whole, OORT_VALUE_UNDECLARED) : value;
}

template <Kind kind>
Value apply(Arena arena, const Value& left, const Value& right) {
  if (left.is_integer() && right.is_integer()) return on_integers<kind>(left, right);
  if (!is_bitwise<kind> && left.is_number() && right.is_number()) {
    return on_floats<kind>(left.number(), right.number());
  }
  if (left.is_null() || right.is_null()) return Value::null();
  if (is_bitwise<kind> && left.is_bool() && right.is_bool()) {
    return Value::boolean(exactly<kind>(left.as.integer, right.as.integer) != 0);
  }
  if (left.is_number() && right.is_number()) {
    const bool whole = as_integer(left).is_integer() && as_integer(right).is_integer();
    return whole ? on_integers<kind>(as_integer(left), as_integer(right))
                 : Value::error("bitwise operators need whole numbers");
  }
  return arena.error(
      fmt::format("cannot calculate with {} and {}", left.type_name(), right.type_name()));
}

template <Kind kind>
ExprPtr operation(const ExprPtr& left, const ExprPtr& right) {
  return row_by_row(
      [](Arena arena, const Value& a, const Value& b) { return apply<kind>(arena, a, b); }, left,
      right);
}

}  // namespace

ExprPtr arithmetic(Kind kind, const ExprPtr& left, const ExprPtr& right) {
  switch (kind) {
    case Kind::add:
      return operation<Kind::add>(left, right);
    case Kind::subtract:
      return operation<Kind::subtract>(left, right);
    case Kind::multiply:
      return operation<Kind::multiply>(left, right);
    case Kind::divide:
      return operation<Kind::divide>(left, right);
    case Kind::remainder:
      return operation<Kind::remainder>(left, right);
    case Kind::bit_and:
      return operation<Kind::bit_and>(left, right);
    case Kind::bit_or:
      return operation<Kind::bit_or>(left, right);
    default:
      return operation<Kind::bit_xor>(left, right);
  }
}

}  // namespace oort::expr
