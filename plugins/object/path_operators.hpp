// The binary operators of a JSON path's filters, but for =~ and !~.
#pragma once

#include <array>
#include <cmath>

#include "oort/compare.hpp"
#include "path.hpp"

namespace oort::object {

struct Operator {
  std::string_view symbol;
  int precedence;
  Value (*apply)(const Value& left, const Value& right);
};

template <class Logic>
Value logical(const Value& left, const Value& right) {
  return Value::boolean(Logic()(passes(left), passes(right)));
}

template <bool wanted>
Value equality(const Value& left, const Value& right) {
  return Value::boolean(!left.is_missing() && !right.is_missing() && same(left, right) == wanted);
}

template <bool (*holds)(std::partial_ordering)>
Value ordering(const Value& left, const Value& right) {
  return Value::boolean(holds(compare(left, right)));
}

template <class Operation>
Value arithmetic(const Value& left, const Value& right) {
  if (!left.is_number() || !right.is_number()) return {};
  return Value::real(Operation()(left.number(), right.number()));
}

struct Remainder {
  double operator()(double left, double right) const { return std::fmod(left, right); }
};

/// A symbol comes before any that it starts with.
inline constexpr std::array<Operator, 13> operators{{
    {"||", 1, &logical<std::logical_or<>>},
    {"&&", 2, &logical<std::logical_and<>>},
    {"==", 3, &equality<true>},
    {"!=", 3, &equality<false>},
    {"<=", 3, &ordering<&std::is_lteq>},
    {">=", 3, &ordering<&std::is_gteq>},
    {"<", 3, &ordering<&std::is_lt>},
    {">", 3, &ordering<&std::is_gt>},
    {"+", 4, &arithmetic<std::plus<>>},
    {"-", 4, &arithmetic<std::minus<>>},
    {"*", 5, &arithmetic<std::multiplies<>>},
    {"/", 5, &arithmetic<std::divides<>>},
    {"%", 5, &arithmetic<Remainder>},
}};

}  // namespace oort::object
