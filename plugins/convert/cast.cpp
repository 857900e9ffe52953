#include "cast.hpp"

#include <absl/strings/escaping.h>
#include <utf8proc.h>

#include "oort/results.hpp"

namespace oort::convert {
namespace {

constexpr std::array<std::pair<std::string_view, oort_type>, 6> types{{
    {"bigint", OORT_INT},
    {"float", OORT_FLOAT},
    {"string", OORT_STRING},
    {"boolean", OORT_BOOL},
    {"datetime", OORT_TIME},
    {"bytea", OORT_BYTES},
}};

bool has_hexadecimal_prefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

// Each of these gives NULL if it cannot convert.

Value to_bigint(const Value& value) {
  if (value.is_bool() || value.type == OORT_INT) return Value::integer(value.as.integer);
  if (value.is_time()) {
    const std::chrono::microseconds instant(value.as.integer);
    return Value::integer(std::chrono::floor<std::chrono::milliseconds>(instant).count());
  }
  if (value.type == OORT_FLOAT)
    return to_result(whole_number(Value::real(std::trunc(value.as.real))));
  if (!value.is_string()) return Value::null();
  const std::string_view text = value.text();
  const auto number = has_hexadecimal_prefix(text) ? parse_hexadecimal(text) : parse_number(text);
  return number && number->type == OORT_INT ? *number : Value::null();
}

Value to_float(const Value& value) {
  if (value.is_bool()) return Value::real(value.is_true() ? 1 : 0);
  const Value number = value.is_string() ? to_result(parse_number(value.text())) : value;
  return number.is_number() ? Value::real(number.number()) : Value::null();
}

Value to_string(const Value& value, Arena arena) {
  if (!value.is_bytes()) return to_result(to_text(value, arena));
  if (utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(value.as.bytes), value.size,
                         nullptr, 0, {}) < 0) {
    throw Error("the bytes are not UTF-8");
  }
  return Value::string(value.text());
}

Value to_bytea(const Value& value, Arena arena) {
  if (value.is_bytes()) return value;
  if (!value.is_string()) return Value::null();
  return decode_base64(value.text(), arena).value_or(Value::bytes(value.text()));
}

Value convert(const Value& value, oort_type type, Calendar calendar, Arena arena) {
  switch (type) {
    case OORT_INT:
      return to_bigint(value);
    case OORT_FLOAT:
      return to_float(value);
    case OORT_STRING:
      return to_string(value, arena);
    case OORT_BOOL:
      return to_result(to_bool(value));
    case OORT_TIME:
      return calendar.to_time(value);
    default:
      return to_bytea(value, arena);
  }
}

}  // namespace

Type::Type(std::string_view name) {
  const auto* found = std::ranges::find(types, name, [](const auto& type) { return type.first; });
  if (found == types.end()) {
    throw Error("the type must be bigint, float, string, boolean, datetime or bytea, not " +
                describe(Value::string(name)));
  }
  std::tie(name_, type_) = *found;
}

Value Type::cast(const Value& value, Calendar calendar, Arena arena) const {
  const Value result = convert(value, type_, calendar, arena);
  if (result.is_null())
    throw Error("cannot convert " + describe(value) + " to " + std::string(name_));
  return result;
}

std::optional<Value> decode_base64(std::string_view text, Arena arena) {
  // Abseil also takes spaces, dots and missing padding, and so would take plain words.
  const auto digits =
      std::ranges::count_if(text, [](char letter) { return letter != '\r' && letter != '\n'; });
  if (digits % 4 != 0 || text.find_first_of(" \t\v\f.") != std::string_view::npos) return {};
  std::string bytes;
  if (!absl::Base64Unescape({text.data(), text.size()}, &bytes)) return {};
  return arena.bytes(bytes);
}

std::optional<Value> parse_hexadecimal(std::string_view text) {
  if (has_hexadecimal_prefix(text)) text.remove_prefix(2);
  const auto reads = [&](auto& number) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, 16);
    return error == std::errc{} && end == text.end();
  };
  if (int64_t number = 0; reads(number)) return Value::integer(number);
  if (uint64_t number = 0; reads(number)) return Value::unsigned_integer(number);
  return {};
}

}  // namespace oort::convert
