// As in Sprig, what is no number counts as 0, and the integer functions truncate.
#include <array>
#include <chrono>
#include <cmath>

#include "base/fail.hpp"
#include "oort/compare.hpp"
#include "oort/text.hpp"
#include "template/functions.hpp"
#include "template/printing.hpp"

namespace oort::templates {
namespace {

using Context = const Setting&;

Value number_of(const Value& value) {
  if (value.is_number()) return value;
  if (value.is_string()) return parse_number(value.text()).value_or(Value::integer(0));
  return Value::integer(value.is_true() ? 1 : 0);
}

double real_of(const Value& value) { return number_of(value).number(); }

int64_t integer_of(const Value& value) {
  const Value number = number_of(value);
  const auto whole =
      whole_number(number.type == OORT_FLOAT ? Value::real(std::trunc(number.as.real)) : number);
  if (!whole) fail("the number is out of range");
  return *whole;
}

Value finite(double number) {
  if (!std::isfinite(number)) fail("the result is out of range");
  return Value::real(number);
}

template <class Operation>
Value on_integers(Context /*setting*/, Arguments arguments) {
  detail::WideInteger result = integer_of(arguments[0]);
  for (const Value& each : arguments.subspan(1)) {
    constexpr bool divides =
        std::is_same_v<Operation, std::divides<>> || std::is_same_v<Operation, std::modulus<>>;
    if (divides && integer_of(each) == 0) fail("division by zero");
    result = Operation()(result, integer_of(each));
    if (result < INT64_MIN || result > INT64_MAX) fail("the result is out of range");
  }
  return Value::integer(static_cast<int64_t>(result));
}

/// Sprig works in decimal, so 0.1 and 0.2 make 0.3. Fifteen digits give the same.
template <class Operation>
Value on_floats(Context /*setting*/, Arguments arguments) {
  double result = real_of(arguments[0]);
  for (const Value& each : arguments.subspan(1))
    result = finite(Operation()(result, real_of(each))).as.real;
  return result == std::trunc(result) ? Value::real(result)
                                      : parse_number(fmt::format("{:.15g}", result)).value();
}

Value rounded(Context /*setting*/, Arguments arguments) {
  const double scale = std::pow(10.0, real_of(arguments[1]));
  return finite(std::round(real_of(arguments[0]) * scale) / scale);
}

Value now(Context setting, Arguments /*arguments*/) {
  using namespace std::chrono;
  return setting.surroundings.zone.localise(
      duration_cast<microseconds>(system_clock::now().time_since_epoch()).count());
}

/// A number is in seconds here.
Value time_of(const Value& value, const TimeZone& zone) {
  const Value time = zone.to_time(value.is_number() ? Value::real(value.number() * 1000) : value);
  if (!time.is_time()) fail("expected a time, not {}", value.type_name());
  return zone.localise(time.as.integer);
}

Value date(Context setting, Arguments arguments) {
  const TimeZone zone = arguments.size() > 2 ? TimeZone(printed(arguments[2], setting.arena))
                                             : setting.surroundings.zone;
  return Value::string(formatted_time(printed(arguments[0], setting.arena),
                                      time_of(arguments[1], zone), zone, setting.arena));
}

constexpr std::array functions{
    Function{"add", 1, many, &on_integers<std::plus<>>},
    Function{"sub", 2, 2, &on_integers<std::minus<>>},
    Function{"mul", 1, many, &on_integers<std::multiplies<>>},
    Function{"div", 2, 2, &on_integers<std::divides<>>},
    Function{"mod", 2, 2, &on_integers<std::modulus<>>},
    Function{"add1", 1, 1,
             [](Context in, Arguments a) {
               return on_integers<std::plus<>>(in, std::array{a[0], Value::integer(1)});
             }},
    Function{"addf", 1, many, &on_floats<std::plus<>>},
    Function{"subf", 1, many, &on_floats<std::minus<>>},
    Function{"mulf", 1, many, &on_floats<std::multiplies<>>},
    Function{"divf", 1, many, &on_floats<std::divides<>>},
    Function{"max", 1, many,
             [](Context, Arguments a) {
               return Value::integer(integer_of(std::ranges::max(a, {}, integer_of)));
             }},
    Function{"min", 1, many,
             [](Context, Arguments a) {
               return Value::integer(integer_of(std::ranges::min(a, {}, integer_of)));
             }},
    Function{"round", 2, 2, &rounded},
    Function{"floor", 1, 1,
             [](Context, Arguments a) { return Value::real(std::floor(real_of(a[0]))); }},
    Function{"ceil", 1, 1,
             [](Context, Arguments a) { return Value::real(std::ceil(real_of(a[0]))); }},
    Function{"int", 1, 1, [](Context, Arguments a) { return Value::integer(integer_of(a[0])); }},
    Function{"int64", 1, 1, [](Context, Arguments a) { return Value::integer(integer_of(a[0])); }},
    Function{"atoi", 1, 1, [](Context, Arguments a) { return Value::integer(integer_of(a[0])); }},
    Function{"float64", 1, 1, [](Context, Arguments a) { return Value::real(real_of(a[0])); }},
    Function{"now", 0, 0, &now},
    Function{"date", 2, 2, &date},
    Function{"dateInZone", 3, 3, &date},
    Function{"unixEpoch", 1, 1,
             [](Context in, Arguments a) {
               return Value::integer(epoch_milliseconds(time_of(a[0], in.surroundings.zone)) /
                                     1000);
             }},
};

}  // namespace

std::span<const Function> number_functions() { return functions; }

}  // namespace oort::templates
