// How the C++ parameters and result of a function map to values.
//
// | Parameter               | Takes                                                        |
// |-------------------------|--------------------------------------------------------------|
// | Value                   | Anything, NULL too                                           |
// | double, Number          | A number; Number keeps its type                              |
// | int64_t                 | A whole number                                               |
// | bool                    | A boolean                                                    |
// | std::string_view        | Text, or a number, boolean or time as text                   |
// | Items, Members          | An array; an object                                          |
// | std::optional<T>        | T, or NULL                                                   |
// | Omittable<T>            | T, or no argument at all                                     |
// | Rest                    | All remaining arguments                                      |
// | Arena                   | No argument: memory for the result                           |
//
// NULL for any other parameter makes the result NULL without a call, and so do [] and {} where a
// scalar is due. An argument of another type fails the row, or the rule if it is a constant.
//
// A result is a Value, bool, int64_t, double or std::string_view, or a std::optional of one.
// NaN becomes NULL, and infinity an error. Text must lie in the arena or in an argument.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <tuple>

#include "oort/abi/function.h"
#include "oort/compare.hpp"
#include "oort/error.hpp"
#include "oort/text.hpp"

namespace oort {

using Items = std::span<const Value>;
using Members = std::span<const Member>;

struct Number : Value {};

template <class T>
struct Omittable : std::optional<T> {};

/// The remaining arguments of one row.
class Rest {
 public:
  Rest() = default;
  Rest(std::span<const oort_column> columns, uint32_t row) : columns_(columns), row_(row) {}

  [[nodiscard]] size_t size() const { return columns_.size(); }
  const Value& operator[](size_t index) const { return Column(columns_[index])[row_]; }

 private:
  std::span<const oort_column> columns_;
  uint32_t row_ = 0;
};

namespace detail {

/// Sets `out` if the value is of T's kind.
inline bool take(const Value& value, Arena /*arena*/, Value& out) { return out = value, true; }
inline bool take(const Value& value, Arena /*arena*/, Number& out) {
  return out = Number{value}, value.is_number();
}
inline bool take(const Value& value, Arena /*arena*/, double& out) {
  return value.is_number() && (out = value.number(), true);
}
inline bool take(const Value& value, Arena /*arena*/, int64_t& out) {
  const auto whole = whole_number(value);
  return out = whole.value_or(0), whole.has_value();
}
inline bool take(const Value& value, Arena /*arena*/, bool& out) {
  return out = value.is_true(), value.is_bool();
}
inline bool take(const Value& value, Arena arena, std::string_view& out) {
  const auto text = to_text(value, arena);
  return out = text.value_or(""), text.has_value();
}
inline bool take(const Value& value, Arena /*arena*/, Items& out) {
  return value.is_array() && (out = value.items(), true);
}
inline bool take(const Value& value, Arena /*arena*/, Members& out) {
  return value.is_object() && (out = value.members(), true);
}

template <class T>
inline constexpr const char* expected = "a number";
template <>
inline constexpr const char* expected<int64_t> = "a whole number";
template <>
inline constexpr const char* expected<bool> = "a boolean";
template <>
inline constexpr const char* expected<std::string_view> = "text";
template <>
inline constexpr const char* expected<Items> = "an array";
template <>
inline constexpr const char* expected<Members> = "an object";

/// Reads one row's arguments, left to right.
class ArgumentReader {
 public:
  ArgumentReader(std::span<const oort_column> columns, uint32_t row, Arena arena)
      : columns_(columns), row_(row), arena_(arena) {}

  template <class T>
  T read(std::type_identity<T> /*parameter*/) {
    T out{};
    if (!next(out)) saw_null_ = true;
    return out;
  }
  template <class T>
  std::optional<T> read(std::type_identity<std::optional<T>> /*parameter*/) {
    T out{};
    return next(out) ? std::optional(out) : std::nullopt;
  }
  template <class T>
  Omittable<T> read(std::type_identity<Omittable<T>> /*parameter*/) {
    if (index_ == columns_.size()) return {};
    return {read(std::type_identity<T>{})};
  }
  Rest read(std::type_identity<Rest> /*parameter*/) { return {columns_.subspan(index_), row_}; }
  Arena read(std::type_identity<Arena> /*parameter*/) { return arena_; }

  [[nodiscard]] bool saw_null() const { return saw_null_; }

 private:
  /// False if the argument counts as NULL.
  template <class T>
  bool next(T& out) {
    const Value& value = Column(columns_[index_++])[row_];
    if (take(value, arena_, out)) [[likely]] return true;
    if (value.is_null() || ((value.is_array() || value.is_object()) && value.size == 0)) return false;
    mismatch(value, expected<T>);
  }

  [[noreturn]] void mismatch(const Value& value, const char* wanted) const {
    const std::string_view given = value.is_number() ? *to_text(value, arena_) : value.type_name();
    throw Error("argument " + std::to_string(index_) + " must be " + wanted + ", not " +
                std::string(given));
  }

  std::span<const oort_column> columns_;
  uint32_t row_;
  Arena arena_;
  size_t index_ = 0;
  bool saw_null_ = false;
};

template <class T>
inline constexpr bool is_omittable = false;
template <class T>
inline constexpr bool is_omittable<Omittable<T>> = true;

template <class... Each>
struct Parameters {
  static constexpr bool has_rest = (std::is_same_v<Each, Rest> || ...);
  static constexpr uint32_t named =
      ((std::is_same_v<Each, Rest> || std::is_same_v<Each, Arena> ? 0 : 1) + ... + 0);
  static constexpr uint32_t least = named - ((is_omittable<Each> ? 1 : 0) + ... + 0);
  static constexpr uint32_t most = has_rest ? OORT_ANY_NUMBER : named;

  /// Calls `body` with the row's arguments, unless one that cannot be NULL is. Says if it did.
  template <class Body>
  static bool with_arguments(std::span<const oort_column> columns, uint32_t row, Arena arena,
                             Body&& body) {
    ArgumentReader reader(columns, row, arena);
    std::tuple<Each...> arguments{reader.read(std::type_identity<Each>{})...};
    if (reader.saw_null()) return false;
    std::apply(body, arguments);
    return true;
  }

  /// Throws if a constant argument is of the wrong type.
  static void check_constants(std::span<const oort_argument> arguments) {
    OwnedArena scratch;
    const auto columns = scratch.get().allocate<oort_column>(arguments.size());
    std::ranges::transform(arguments, columns.begin(),
                           [](const oort_argument& each) { return oort_column{&each.constant, 0}; });
    with_arguments(columns, 0, scratch, [](auto&...) {});
  }
};

template <class Result, class Class, class... Each>
Parameters<std::remove_cvref_t<Each>...> parameters_of(Result (Class::*)(Each...));
template <class Result, class Class, class... Each>
Parameters<std::remove_cvref_t<Each>...> parameters_of(Result (Class::*)(Each...) const);

inline Value to_result(const Value& value) { return value; }
inline Value to_result(bool truth) { return Value::boolean(truth); }
inline Value to_result(int64_t number) { return Value::integer(number); }
inline Value to_result(std::string_view text) { return Value::string(text); }
inline Value to_result(double number) {
  if (std::isfinite(number)) [[likely]] return Value::real(number);
  return std::isnan(number) ? Value::null() : Value::error("the result is out of range");
}
template <class T>
Value to_result(const std::optional<T>& value) {
  return value ? to_result(*value) : Value::null();
}

}  // namespace detail
}  // namespace oort
