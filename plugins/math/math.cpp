#include <cmath>
#include <numbers>
#include <random>

#include "oort/function.hpp"
#include "radix.hpp"
#include "rounding.hpp"

namespace oort::math {
namespace {

using std::numbers::pi;

Value absolute(Number x) {
  if (!x.is_integer()) return to_result(std::abs(x.as.real));
  return widen(x) < 0 ? narrow(-widen(x), x.flags) : x;
}

Value modulo(Number x, Number y) {
  if (y.number() == 0) return Value::error("division by zero");
  if (x.is_integer() && y.is_integer()) return narrow(widen(x) % widen(y), OORT_VALUE_UNDECLARED);
  return to_result(std::fmod(x.number(), y.number()));
}

/// Adding 0 turns the -0 of ceil(-0.5) into 0.
Value ceiling(Number x) {
  return x.is_integer() ? undeclared(x) : to_result(std::ceil(x.as.real) + 0.0);
}

Value flooring(Number x) {
  return x.is_integer() ? undeclared(x) : to_result(std::floor(x.as.real));
}

Value square_root(double x) {
  return x < 0 ? Value::error("the argument must not be negative") : to_result(std::sqrt(x));
}

Value natural_logarithm(double x) {
  return x <= 0 ? Value::error("the argument must be positive") : to_result(std::log(x));
}

std::optional<double> logarithm(double first, Omittable<double> second) {
  if (first <= 0) return {};
  if (!second) return std::log10(first);
  if (first == 1 || *second <= 0) return {};
  // The extra precision makes log(10, 1000) exactly 3.
  return static_cast<double>(std::log(static_cast<long double>(*second)) /
                             std::log(static_cast<long double>(first)));
}

Value power(double x, double y) {
  if (x < 0 && y != std::trunc(y)) return Value::error("a negative number needs a whole exponent");
  return to_result(std::pow(x, y));
}

/// Only an argument above INT64_MAX gives a result that is.
Value bits(WideInteger result) {
  return result < 0 ? narrow(result, 0) : Value::unsigned_integer(static_cast<uint64_t>(result));
}

class Random {
 public:
  double operator()() { return static_cast<double>(generator_() >> 11U) * 0x1p-53; }

 private:
  std::mt19937_64 generator_{std::random_device()()};
};

std::vector<Component> arithmetic() {
  return {
      function<&absolute>({"abs", "x", "The number without its sign", "abs(-2.5)", "2.5"}),
      function({"sign", "x", "-1, 0 or 1, as x is negative, zero or positive", "sign(-0.2)", "-1"},
               [](double x) { return int64_t{x > 0} - int64_t{x < 0}; }),
      function<&modulo>(
          {"mod", "x, y", "The remainder of x / y, with the sign of x", "mod(-7, 3)", "-1"}),
      function<&ceiling>({"ceil", "x", "The least whole number not below x", "ceil(2.1)", "3"})
          .also("ceiling"),
      function<&flooring>(
          {"floor", "x", "The greatest whole number not above x", "floor(-2.1)", "-3"}),
      function({"round", "x[, digits]",
                "Rounds to decimal places, halves away from zero; negative digits give tens and up",
                "round(1234.567, 2)", "1234.57"},
               [](Number x, Omittable<int64_t> digits) { return round_to(x, digits.value_or(0)); }),
      function<&truncate_to>({"trunc", "x, digits", "Drops the decimal places after these",
                              "trunc(2.718, 2)", "2.71"}),
      function<Random>({.name = "rand",
                        .description = "A random number from 0 up to, but not including, 1",
                        .example = "rand()",
                        .flags = OORT_FUNCTION_VOLATILE}),
  };
}

std::vector<Component> powers() {
  return {
      function<&power>({"power", "x, y", "x to the power of y", "power(2, 10)", "1024"})
          .also("pow"),
      function<&square_root>({"sqrt", "x", "The square root", "sqrt(16)", "4"}),
      function({"exp", "x", "e to the power of x", "exp(0)", "1"},
               [](double x) { return std::exp(x); }),
      function<&natural_logarithm>({"ln", "x", "The natural logarithm", "ln(1)", "0"}),
      function<&logarithm>({"log", "[base, ]x",
                            "The logarithm, by default to base 10; NULL where there is none",
                            "log(2, 1024)", "10"}),
  };
}

std::vector<Component> trigonometry() {
  return {
      function({"pi", "", "The number π", "pi()", "3.141592653589793"}, [] { return pi; }),
      function({"degrees", "x", "Radians as degrees", "degrees(pi())", "180"},
               [](double x) { return x * (180 / pi); }),
      function({"radians", "x", "Degrees as radians", "radians(180)", "3.141592653589793"},
               [](double x) { return x * (pi / 180); }),
      function({"sin", "x", "The sine of x radians", "sin(pi() / 2)", "1"},
               [](double x) { return std::sin(x); }),
      function({"cos", "x", "The cosine of x radians", "cos(pi())", "-1"},
               [](double x) { return std::cos(x); }),
      function({"tan", "x", "The tangent of x radians", "round(tan(1), 4)", "1.5574"},
               [](double x) { return std::tan(x); }),
      function({"cot", "x", "The cotangent of x radians", "round(cot(1), 4)", "0.6421"},
               [](double x) { return 1 / std::tan(x); }),
      function({"asin", "x", "The arc sine, in radians; NULL outside -1 to 1", "asin(1)",
                "1.5707963267948966"},
               [](double x) { return std::asin(x); }),
      function({"acos", "x", "The arc cosine, in radians; NULL outside -1 to 1", "acos(1)", "0"},
               [](double x) { return std::acos(x); }),
      function({"atan", "x", "The arc tangent, in radians", "atan(1)", "0.7853981633974483"},
               [](double x) { return std::atan(x); }),
      function({"atan2", "y, x", "The angle of the point (x, y), in radians", "atan2(0, -1)",
                "3.141592653589793"},
               [](double y, double x) { return std::atan2(y, x); }),
      function({"sinh", "x", "The hyperbolic sine", "round(sinh(1), 4)", "1.1752"},
               [](double x) { return std::sinh(x); }),
      function({"cosh", "x", "The hyperbolic cosine", "cosh(0)", "1"},
               [](double x) { return std::cosh(x); }),
      function({"tanh", "x", "The hyperbolic tangent", "round(tanh(1), 4)", "0.7616"},
               [](double x) { return std::tanh(x); }),
  };
}

std::vector<Component> digits() {
  return {
      function({"bitand", "i, j", "The bits that are set in both", "bitand(12, 10)", "8"},
               [](Integer i, Integer j) { return bits(widen(i) & widen(j)); }),
      function({"bitor", "i, j", "The bits that are set in either", "bitor(12, 10)", "14"},
               [](Integer i, Integer j) { return bits(widen(i) | widen(j)); }),
      function({"bitxor", "i, j", "The bits that are set in just one", "bitxor(12, 10)", "6"},
               [](Integer i, Integer j) { return bits(widen(i) ^ widen(j)); }),
      function({"bitnot", "i", "The integer with all its 64 bits flipped", "bitnot(12)", "-13"},
               [](Integer i) { return static_cast<int64_t>(~widen(i)); }),
      function({"conv", "digits, from, to",
                "Digits in another base; NULL unless both bases are from 2 to 36",
                R"(conv("ff", 16, 2))", R"("11111111")"},
               [](NonEmpty<Value> number, Constant<int64_t> from, Constant<int64_t> to,
                  Arena arena) { return change_base(text_of(number, arena), *from, *to, arena); }),
  };
}

}  // namespace
}  // namespace oort::math

OORT_PLUGIN("math", OORT_VERSION, oort::math::arithmetic(), oort::math::powers(),
            oort::math::trigonometry(), oort::math::digits());
