// Values, as C++ sees them. abi/value.h says what each type holds.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include "oort/abi/value.h"

namespace oort {

constexpr std::string_view view(oort_string text) { return {text.data, text.size}; }
constexpr oort_string lend(std::string_view text) { return {text.data(), text.size()}; }

struct Member;

/// A view of a value: copying it copies no text, items or members. A default one is missing.
class Value : public oort_value {
 public:
  constexpr Value() : oort_value{} {}
  constexpr Value(const oort_value& cell) : oort_value(cell) {}  // NOLINT(*-explicit-*)

  static constexpr Value null() { return oort_value{{}, 0, OORT_NULL, 0}; }
  static constexpr Value boolean(bool truth) {
    return oort_value{{.integer = truth ? 1 : 0}, 0, OORT_BOOL, 0};
  }
  /// Codecs pass OORT_VALUE_UNDECLARED for numbers that no schema types.
  static constexpr Value integer(int64_t number, uint16_t flags = 0) {
    return oort_value{{.integer = number}, 0, OORT_INT, flags};
  }
  static constexpr Value unsigned_integer(uint64_t number, uint16_t flags = 0) {
    if (number <= std::numeric_limits<int64_t>::max()) {
      return integer(static_cast<int64_t>(number), flags);
    }
    return oort_value{{.large = number}, 0, OORT_UINT, flags};
  }
  static constexpr Value real(double number) {
    return oort_value{{.real = number}, 0, OORT_FLOAT, 0};
  }
  static constexpr Value time(int64_t microseconds, int32_t offset_seconds = 0) {
    return oort_value{
        {.integer = microseconds}, static_cast<uint32_t>(offset_seconds), OORT_TIME, 0};
  }
  static constexpr Value string(std::string_view text) { return of_text(text, OORT_STRING); }
  static constexpr Value bytes(std::string_view data) { return of_text(data, OORT_BYTES); }
  static constexpr Value error(std::string_view reason) { return of_text(reason, OORT_ERROR); }
  static constexpr Value array(std::span<const Value> items) {
    return oort_value{{.items = items.data()}, static_cast<uint32_t>(items.size()), OORT_ARRAY, 0};
  }
  static Value object(std::span<const Member> members);

  [[nodiscard]] constexpr bool is_missing() const { return type == OORT_MISSING; }
  /// NULL, or missing.
  [[nodiscard]] constexpr bool is_null() const { return type <= OORT_NULL; }
  [[nodiscard]] constexpr bool is_bool() const { return type == OORT_BOOL; }
  [[nodiscard]] constexpr bool is_true() const { return is_bool() && as.integer != 0; }
  [[nodiscard]] constexpr bool is_integer() const { return type == OORT_INT || type == OORT_UINT; }
  [[nodiscard]] constexpr bool is_number() const { return is_integer() || type == OORT_FLOAT; }
  [[nodiscard]] constexpr bool is_time() const { return type == OORT_TIME; }
  [[nodiscard]] constexpr bool is_string() const { return type == OORT_STRING; }
  [[nodiscard]] constexpr bool is_bytes() const { return type == OORT_BYTES; }
  [[nodiscard]] constexpr bool is_array() const { return type == OORT_ARRAY; }
  [[nodiscard]] constexpr bool is_object() const { return type == OORT_OBJECT; }
  [[nodiscard]] constexpr bool is_error() const { return type == OORT_ERROR; }
  [[nodiscard]] constexpr bool is_undeclared() const {
    return (flags & OORT_VALUE_UNDECLARED) != 0;
  }

  // Each of these needs a value of its type.

  /// Of any number.
  [[nodiscard]] constexpr double number() const {
    if (type == OORT_FLOAT) return as.real;
    return type == OORT_INT ? static_cast<double>(as.integer) : static_cast<double>(as.large);
  }
  /// Of a string, bytes or an error.
  [[nodiscard]] constexpr std::string_view text() const { return {as.bytes, size}; }
  [[nodiscard]] constexpr int32_t offset_seconds() const { return static_cast<int32_t>(size); }
  [[nodiscard]] std::span<const Value> items() const {
    return {static_cast<const Value*>(as.items), size};
  }
  [[nodiscard]] std::span<const Member> members() const;

  /// The member of this name; missing if there is none, or this is no object.
  [[nodiscard]] Value find(std::string_view key) const;

  /// For messages, as in "cannot compare a number with text".
  [[nodiscard]] constexpr std::string_view type_name() const {
    constexpr std::array<std::string_view, OORT_ERROR + 1> names{
        "NULL",       "NULL", "a boolean", "a number", "a number",  "a number",
        "a datetime", "text", "bytes",     "an array", "an object", "an error"};
    return names[type];
  }

 private:
  static constexpr Value of_text(std::string_view text, oort_type type) {
    return oort_value{{.bytes = text.data()}, static_cast<uint32_t>(text.size()), type, 0};
  }
};

struct Member : oort_member {
  constexpr Member() : oort_member{} {}
  constexpr Member(std::string_view name, const Value& content)
      : oort_member{lend(name), content} {}

  [[nodiscard]] constexpr std::string_view name() const { return view(key); }
  [[nodiscard]] constexpr Value content() const { return value; }
};

static_assert(sizeof(Value) == 16 && sizeof(Member) == sizeof(oort_member));

inline Value Value::object(std::span<const Member> members) {
  return oort_value{
      {.members = members.data()}, static_cast<uint32_t>(members.size()), OORT_OBJECT, 0};
}

inline std::span<const Member> Value::members() const {
  return {static_cast<const Member*>(as.members), size};
}

inline Value Value::find(std::string_view key) const {
  if (!is_object()) return {};
  for (const Member& member : members()) {
    if (member.name() == key) return member.value;
  }
  return {};
}

/// A value for each row of a batch, or one for them all.
struct Column : oort_column {
  constexpr Column() : oort_column{} {}
  constexpr Column(const oort_column& column) : oort_column(column) {}  // NOLINT(*-explicit-*)

  static constexpr Column of(const Value* cells) { return oort_column{cells, ~uint32_t{0}}; }
  static constexpr Column constant(const Value* cell) { return oort_column{cell, 0}; }

  const Value& operator[](uint32_t row) const {
    return static_cast<const Value&>(cells[row & mask]);
  }
};

}  // namespace oort
