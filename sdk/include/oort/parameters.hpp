// The types that a function's parameters may have.
//
// | Parameter             | Takes                                                               |
// |-----------------------|---------------------------------------------------------------------|
// | Value                 | Anything, NULL too                                                  |
// | Named                 | The same, with the name that it has in the rule                     |
// | bool                  | A boolean                                                           |
// | double, Number        | A number; Number keeps its type                                     |
// | int64_t, Integer      | A whole number; Integer also takes those above INT64_MAX            |
// | Between<a, b>, Count  | A whole number within bounds; one that is not negative              |
// | std::string_view      | Text. A number, boolean or time becomes text, unless it is constant |
// | Bytes                 | Bytes, or what std::string_view takes                               |
// | Time                  | A time, epoch milliseconds, or a time as text                       |
// | Items, Members        | An array; an object                                                 |
// | Parsed<T>             | Text, as a T made from it. Each text is parsed once, not each row   |
// | NonEmpty<T>           | Value, Items or Members, where NULL, [] and {} all count as NULL    |
// | Constant<T>           | A T that is the same for every row                                  |
// | std::optional<T>      | T, or NULL                                                          |
// | Omittable<T>          | T, or no argument at all                                            |
// | Rest<T, least>        | All remaining arguments                                             |
// | Arena                 | No argument: memory for the result                                  |
// | Calendar, SizeLimit   | No argument: the host's                                             |
//
// NULL for a parameter that does not take it makes the result NULL without a call, and so do []
// and {}. An argument of another type fails the row, or the rule if it is a constant.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "oort/compare.hpp"

namespace oort {

using Items = std::span<const Value>;
using Members = std::span<const Member>;

struct Number : Value {};
struct Integer : Value {};
struct Time : Value {};
struct Bytes : std::string_view {};

struct Named : Value {
  /// Whether the argument is `*`.
  [[nodiscard]] bool is_row() const { return name == "*"; }

  std::string_view name;
};

template <int64_t low, int64_t high, class T = int64_t>
struct Between {
  operator T() const { return number; }  // NOLINT(*-explicit-*)

  T number;
};

using Count = Between<0, std::numeric_limits<int64_t>::max()>;

/// T is constructed from a std::string_view, and throws an Error if the text is not one of its own.
template <class T>
struct Parsed {
  T& operator*() const { return *object; }
  T* operator->() const { return object; }

  T* object;
};

template <class T>
struct NonEmpty : T {};

template <class T>
struct Constant {
  const T& operator*() const { return value; }

  T value;
};

template <class T>
struct Omittable : std::optional<T> {};

template <class T = Value, uint32_t least = 0>
struct Rest : std::span<T> {};

}  // namespace oort
