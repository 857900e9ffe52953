#include "base/time_zone.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "base/fail.hpp"

namespace oort {
namespace {

using Instant = cctz::time_point<std::chrono::microseconds>;

/// A run of one letter in a pattern, and the cctz formats that write and read it.
struct Symbol {
  std::string_view run;
  std::string_view write;
  std::string_view read = write;
};

// Longer runs come first. A leading "-" asks for the number without its padding.
constexpr std::array<Symbol, 27> symbols{{
    {"yyyy", "%E4Y"},   {"YYYY", "%E4Y"},   {"yy", "%y"},       {"YY", "%y"},
    {"MMMM", "%B"},     {"MMM", "%b"},      {"MM", "%m"},       {"M", "-%m", "%m"},
    {"dd", "%d"},       {"d", "-%d", "%d"}, {"EEEE", "%A"},     {"EEE", "%a"},
    {"HH", "%H"},       {"H", "-%H", "%H"}, {"hh", "%I"},       {"h", "-%I", "%I"},
    {"a", "%p"},        {"mm", "%M"},       {"m", "-%M", "%M"}, {"ss", "%S"},
    {"s", "-%S", "%S"}, {"z", "%Z"},        {"Z", "%z"},        {"XXX", "%Ez"},
    {"XX", "%z"},       {"X", "%:::z"},     {"G", "AD"},
}};

/// Calls `on_symbol(write, read)` and `on_text(text)` for each part of a pattern.
template <class OnSymbol, class OnText>
void scan_pattern(std::string_view pattern, OnSymbol on_symbol, OnText on_text) {
  while (!pattern.empty()) {
    size_t length = 1;
    const auto* symbol = std::ranges::find_if(
        symbols, [&](const Symbol& each) { return pattern.starts_with(each.run); });
    if (symbol != symbols.end()) {
      length = symbol->run.size();
      on_symbol(symbol->write, symbol->read);
    } else if (pattern[0] == 'S') {
      length = std::min(pattern.find_first_not_of('S'), pattern.size());
      on_symbol(fmt::format(".%E{}f", std::min<size_t>(length, 15)), ".%E*f");
    } else if (pattern[0] == '\'') {
      const size_t end = std::min(pattern.find('\'', 1), pattern.size());
      on_text(end == 1 ? "'" : pattern.substr(1, end - 1));
      length = std::min(end + 1, pattern.size());
    } else if (pattern[0] == '\\' && pattern.size() > 1) {
      on_text(pattern.substr(1, 1));
      length = 2;
    } else if (!pattern.starts_with(".S")) {  // The fraction brings its own dot.
      on_text(pattern.substr(0, 1));
    }
    pattern.remove_prefix(length);
  }
}

std::string reading_format(std::string_view pattern) {
  std::string format;
  scan_pattern(
      pattern, [&](std::string_view /*write*/, std::string_view read) { format += read; },
      [&](std::string_view text) {
        for (const char character : text) format.append(character == '%' ? 2 : 1, character);
      });
  return format;
}

}  // namespace

TimeZone::TimeZone(std::string_view name) {
  if (name == "Local") {
    zone_ = cctz::local_time_zone();
    return;
  }
  // cctz would open any path, and zone names can come from data.
  const bool plain = !name.empty() && name[0] != '/' && name.find_first_of(".:") == name.npos;
  if (!plain || !cctz::load_time_zone(std::string(name), &zone_)) {
    fail("there is no time zone {}", name);
  }
}

Value TimeZone::localise(int64_t microseconds) const {
  return Value::time(microseconds,
                     zone_.lookup(Instant(std::chrono::microseconds(microseconds))).offset);
}

Value TimeZone::to_time(const Value& value, std::string_view pattern) const {
  constexpr double end_of_year_9999 = 253402300799999;
  if (value.is_time()) return value;
  if (value.is_string()) return parse(value.text(), pattern);
  if (!value.is_number() || !(std::abs(value.number()) <= end_of_year_9999)) return Value::null();
  return localise(static_cast<int64_t>(value.number()) * 1000);
}

Value TimeZone::parse(std::string_view text, std::string_view pattern) const {
  static const std::array<std::string, 7> usual{
      "%E4Y-%m-%d %H:%M:%E*S", "%E4Y-%m-%dT%H:%M:%E*S%Ez",  "%E4Y-%m-%d",
      "%E4Y-%m-%dT%H:%M:%E*S", "%E4Y-%m-%d %H:%M:%E*S %Ez", "%E4Y-%m-%d %H:%M",
      "%E4Y-%m-%dT%H:%M"};
  const std::string input(text);
  Instant instant;
  const auto reads = [&](const std::string& format) {
    return cctz::parse(format, input, zone_, &instant);
  };
  const bool read =
      pattern.empty() ? std::ranges::any_of(usual, reads) : reads(reading_format(pattern));
  return read ? localise(instant.time_since_epoch().count()) : Value::null();
}

Value TimeZone::format(const Value& time, std::string_view pattern, Arena arena) const {
  const Instant instant{std::chrono::microseconds(time.as.integer)};
  const cctz::time_zone zone = zone_.lookup(instant).offset == time.offset_seconds()
                                   ? zone_
                                   : cctz::fixed_time_zone(cctz::seconds(time.offset_seconds()));
  Writer out(arena);
  scan_pattern(
      pattern,
      [&](std::string_view write, std::string_view /*read*/) {
        const bool unpadded = write.starts_with('-');
        const std::string text =
            cctz::format(std::string(write.substr(unpadded ? 1 : 0)), instant, zone);
        out.append(std::string_view(text).substr(unpadded && text.starts_with('0') ? 1 : 0));
      },
      [&](std::string_view text) { out.append(text); });
  return Value::string(out.finish());
}

}  // namespace oort
