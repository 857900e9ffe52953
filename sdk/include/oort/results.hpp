// What a function gives, and what it says when it cannot.
//
// A result is a Value, bool, int64_t, double or std::string_view, or a std::optional of one.
// NaN becomes NULL, and infinity an error. Text must be valid UTF-8.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "oort/compare.hpp"
#include "oort/host.hpp"
#include "oort/text.hpp"

namespace oort {

using detail::WideInteger;
using detail::widen;

/// A computed integer. Past 64 bits it is an error if declared, and otherwise a float.
inline Value narrow(WideInteger number, uint16_t flags) {
  if (const auto small = static_cast<int64_t>(number); small == number) {
    return Value::integer(small, flags);
  }
  if ((flags & OORT_VALUE_UNDECLARED) == 0) return Value::error("integer overflow");
  const auto large = static_cast<uint64_t>(number);
  return large == number ? Value::unsigned_integer(large, flags)
                         : Value::real(static_cast<double>(number));
}

/// The same number, but one that divides as a float does. An integer stays exact.
inline Value undeclared(Value number) {
  if (number.is_integer()) number.flags |= OORT_VALUE_UNDECLARED;
  return number;
}

/// NULL in place of MISSING, for a value that goes into an array or an object.
inline Value or_null(const Value& value) { return value.is_missing() ? Value::null() : value; }

/// For messages: a short scalar itself, or else its type.
inline std::string describe(const Value& value) {
  constexpr size_t longest = 60;
  OwnedArena scratch;
  const auto text = to_text(value, scratch);
  if (!text || text->size() > longest) return std::string(value.type_name());
  const std::string_view quote = value.is_string() ? "\"" : "";
  return std::string(quote).append(*text).append(quote);
}

/// A scalar as text. Throws for other values.
inline std::string_view text_of(const Value& value, Arena arena) {
  if (const auto text = to_text(value, arena)) return *text;
  throw Error("cannot use " + describe(value) + " as text");
}

/// Keeps a result from outgrowing a message. Ask before building it.
class SizeLimit {
 public:
  explicit SizeLimit(Host host) {
    const Value limit = host.property("maxMessageBytes");
    if (limit.type == OORT_INT) bytes_ = std::min<uint64_t>(bytes_, limit.as.large);
  }

  /// Throws if `count` things of `size` bytes are too much.
  void check(WideInteger count, size_t size = 1) const {
    if (count * size > bytes_) [[unlikely]]
      refuse();
  }

 private:
  [[noreturn]] void refuse() const {
    throw Error("the result would be larger than maxMessageBytes (" + std::to_string(bytes_) + ")");
  }

  uint64_t bytes_ = std::numeric_limits<decltype(Value::size)>::max();
};

/// The texts as one, with the separator between them.
inline std::string_view join(std::span<const std::string_view> texts, std::string_view separator,
                             Arena arena, SizeLimit limit) {
  if (texts.empty()) return "";
  size_t size = (texts.size() - 1) * separator.size();
  for (const std::string_view text : texts) size += text.size();
  limit.check(size);
  Writer out(arena);
  out.append(texts.front());
  for (const std::string_view text : texts.subspan(1)) {
    out.append(separator);
    out.append(text);
  }
  return out.finish();
}

inline Value to_result(const Value& value) { return value; }
inline Value to_result(bool truth) { return Value::boolean(truth); }
inline Value to_result(int64_t number) { return Value::integer(number); }
inline Value to_result(std::string_view text) { return Value::string(text); }
inline Value to_result(double number) {
  if (std::isfinite(number)) [[likely]]
    return Value::real(number);
  return std::isnan(number) ? Value::null() : Value::error("the result is out of range");
}
template <class T>
Value to_result(const std::optional<T>& value) {
  return value ? to_result(*value) : Value::null();
}

}  // namespace oort
