#include "numbers.hpp"

#include <string>

#include "oort/error.hpp"
#include "oort/text.hpp"

namespace delimited {
namespace {

using oort::Value;

constexpr std::string_view minus_sign = "\u2212";

constexpr bool is_digit(char character) { return character >= '0' && character <= '9'; }

size_t leading_digits(std::string_view text) {
  return static_cast<size_t>(
      std::ranges::find_if_not(text, [](char each) { return is_digit(each); }) - text.begin());
}

constexpr bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// The number that it spells with this decimal mark. The other mark, or no-break spaces, may group
/// its thousands.
std::optional<Value> read_with(std::string_view text, char mark) {
  constexpr size_t longest = 64;
  if (text.size() > longest) return {};
  std::string plain;
  if (take(text, "-") || take(text, minus_sign)) {
    plain.push_back('-');
  } else if (take(text, "+")) {
    plain.push_back('+');
  }
  size_t digits = leading_digits(text);
  if (digits == 0) return {};
  const bool may_group = digits <= 3 && text.front() != '0';
  const std::string_view grouping = mark == '.' ? "," : ".";
  while (true) {
    plain += text.substr(0, digits);
    text.remove_prefix(digits);
    if (!take(text, grouping) && !take(text, "\u00A0") && !take(text, "\u202F")) break;
    digits = leading_digits(text);
    if (!may_group || digits != 3) return {};
  }
  if (take(text, {&mark, 1})) plain.push_back('.');
  return plain_number(plain += text);
}

/// The readings that need no setting. 100,200,300 and 10.100.200 are as likely lists or addresses.
struct Readings {
  explicit Readings(std::string_view text)
      : commas(std::ranges::count(text, ',')), points(std::ranges::count(text, '.')) {
    if (commas < 2 || points == 1) with_point = read_with(text, '.');
    if (points < 2 || commas == 1) with_comma = read_with(text, ',');
  }

  ptrdiff_t commas;
  ptrdiff_t points;
  std::optional<Value> with_point;
  std::optional<Value> with_comma;
};

/// A quick way to tell most text, dates included, from numbers in any notation.
bool may_be_number(std::string_view text) {
  if (text.empty() || !is_digit(text.back())) return false;
  if (!take(text, "-") && !take(text, "+")) take(text, minus_sign);
  const size_t digits = leading_digits(text);
  if (digits == 0 || digits == text.size()) return digits > 0 || text.starts_with('.');
  return std::string_view(".,eE\xC2\xE2").find(text[digits]) != std::string_view::npos;
}

}  // namespace

std::optional<Value> plain_number(std::string_view text) {
  constexpr size_t shortest_phone_number = 7;
  const bool has_plus = take(text, "+");
  std::string_view rest = text;
  if (!has_plus) take(rest, "-");
  const size_t digits = leading_digits(rest);
  if (rest.empty() || !is_digit(rest.back()) || (digits > 1 && rest.front() == '0')) return {};
  if (digits == rest.size()) {
    if (has_plus && digits >= shortest_phone_number) return {};
    const std::optional<Value> number = oort::parse_number(text, OORT_VALUE_UNDECLARED);
    return number && number->is_integer() ? number : std::nullopt;
  }
  if (digits == 0 && rest.front() != '.') return {};
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return {};
  return Value::real(number);
}

Evidence evidence_in(std::string_view text) {
  if (!may_be_number(text)) return Evidence::nothing;
  const Readings readings(text);
  if (readings.points > 0 && readings.with_point) {
    return readings.with_comma ? Evidence::point_or_thousands : Evidence::point;
  }
  const bool needs_comma = readings.commas > 0 && readings.with_comma && !readings.with_point;
  return needs_comma ? Evidence::comma : Evidence::nothing;
}

bool looks_numeric(std::string_view text) {
  return plain_number(text) || read_with(text, '.') || read_with(text, ',');
}

std::optional<Value> Notation::read(std::string_view text) const {
  const std::optional<Value> plain = plain_number(text);
  if (plain && (mark != Mark::comma || plain->is_integer())) return plain;
  if (!may_be_number(text)) return {};
  if (is_declared) return read_with(text, mark == Mark::comma ? ',' : '.');

  const Readings readings(text);
  if (!readings.with_comma) return plain ? plain : readings.with_point;
  if (!readings.with_point) {
    const bool is_list = delimiter == "," && mark == Mark::point;
    return is_list ? std::nullopt : readings.with_comma;
  }
  if (readings.commas == 0 && (readings.points == 0 || mark != Mark::comma)) {
    return readings.with_point;
  }
  // Spreadsheets write semicolons where the comma is taken.
  if (readings.commas > 0 && (mark == Mark::comma || (mark == Mark::unknown && delimiter == ";"))) {
    return readings.with_comma;
  }
  throw oort::Error(std::string(text) +
                    " may have decimals or grouped thousands: set decimalSeparator to . or ,");
}

}  // namespace delimited
