// Scalars as text, the same way in every codec and function.
#pragma once

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <optional>
#include <string_view>

#include "oort/arena.hpp"

namespace oort {

namespace detail {

/// Readings mostly have a few decimals, and those print several times faster as integers. A float
/// that is exactly the nearest to a decimal of at most 15 digits has no shorter form than that one.
inline char* write_short_decimal(char* out, double number) {
  constexpr uint32_t scale = 10'000;
  const double size = std::abs(number);
  const bool in_range = size > 0 && size < 1e11;
  const auto scaled =
      in_range ? static_cast<int64_t>(size * scale + 0.5) : 0;  // NOLINT(*-roundings)
  if (!in_range || static_cast<double>(scaled) / scale != size) return nullptr;
  if (number < 0) *out++ = '-';
  out = std::to_chars(out, out + 12, scaled / scale).ptr;
  auto fraction = static_cast<uint32_t>(scaled % scale);
  if (fraction != 0) *out++ = '.';
  for (; fraction != 0; fraction = fraction % (scale / 10) * 10)
    *out++ = static_cast<char>('0' + fraction / (scale / 10));
  return out;
}

}  // namespace detail

/// In plain decimal, with the fewest digits that read back as the same number.
inline void write_number(Writer& out, const Value& number) {
  constexpr size_t longest = 330;  // The smallest double, written out.
  char* start = out.reserve(longest);
  char* limit = start + longest;
  if (number.type == OORT_FLOAT) {
    const char* end = detail::write_short_decimal(start, number.as.real);
    out.advance_to(end != nullptr
                       ? end
                       : std::to_chars(start, limit, number.as.real, std::chars_format::fixed).ptr);
  } else if (number.type == OORT_INT) {
    out.advance_to(std::to_chars(start, limit, number.as.integer).ptr);
  } else {
    out.advance_to(std::to_chars(start, limit, number.as.large).ptr);
  }
}

/// The date and the time of day that a TIME shows in its own zone.
struct CivilTime {
  explicit CivilTime(const Value& time) {
    using namespace std::chrono;
    const sys_time<microseconds> local{microseconds(time.as.integer) +
                                       seconds(time.offset_seconds())};
    const sys_days midnight = floor<days>(local);
    date = year_month_day(midnight);
    clock = hh_mm_ss(local - midnight);
  }

  std::chrono::year_month_day date{};
  std::chrono::hh_mm_ss<std::chrono::microseconds> clock;
};

/// RFC 3339 without trailing zeros, as in 2024-03-09T17:05:00.25Z.
inline void write_time(Writer& out, const Value& time) {
  constexpr size_t longest = 48;
  const auto [date, clock] = CivilTime(time);
  char* start = out.reserve(longest);
  char* end = start + std::snprintf(start, longest, "%04d-%02u-%02uT%02d:%02d:%02d.%06d",
                                    static_cast<int>(date.year()), unsigned{date.month()},
                                    unsigned{date.day()}, static_cast<int>(clock.hours().count()),
                                    static_cast<int>(clock.minutes().count()),
                                    static_cast<int>(clock.seconds().count()),
                                    static_cast<int>(clock.subseconds().count()));
  while (end[-1] == '0') --end;
  if (end[-1] == '.') --end;
  if (const int minutes = time.offset_seconds() / 60; minutes == 0) {
    *end++ = 'Z';
  } else {
    end += std::snprintf(end, static_cast<size_t>(start + longest - end), "%c%02d:%02d",
                         minutes < 0 ? '-' : '+', std::abs(minutes) / 60, std::abs(minutes) % 60);
  }
  out.advance_to(end);
}

/// A boolean, number, time or text as text. Nothing for other types.
inline std::optional<std::string_view> to_text(const Value& value, Arena arena) {
  if (value.is_string()) return value.text();
  if (value.is_bool()) return value.is_true() ? "true" : "false";
  if (!value.is_number() && !value.is_time()) return {};
  Writer out(arena);
  value.is_time() ? write_time(out, value) : write_number(out, value);
  return out.finish();
}

/// The finite number that the whole text spells, exact if it is an integer of 64 bits.
inline std::optional<Value> parse_number(std::string_view text, uint16_t integer_flags = 0) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto reads = [&](auto& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size();
  };
  if (int64_t number = 0; reads(number)) return Value::integer(number, integer_flags);
  if (uint64_t number = 0; reads(number)) return Value::unsigned_integer(number, integer_flags);
  if (double number = 0; reads(number) && std::isfinite(number)) return Value::real(number);
  return {};
}

/// A number is true unless it is 0. Text is 1, t, true, 0, f or false, in the usual cases.
inline std::optional<bool> to_bool(const Value& value) {
  if (value.is_bool()) return value.is_true();
  if (value.is_number()) return value.number() != 0;
  if (!value.is_string()) return {};
  for (const std::string_view word : {"1", "t", "T", "true", "True", "TRUE"}) {
    if (value.text() == word) return true;
  }
  for (const std::string_view word : {"0", "f", "F", "false", "False", "FALSE"}) {
    if (value.text() == word) return false;
  }
  return {};
}

}  // namespace oort
