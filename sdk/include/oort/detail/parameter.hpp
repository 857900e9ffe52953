// How each type of parameters.hpp gets its value. A call site keeps one Parameter for each of its
// parameters. Where an argument is rejected, `read` gives a value that no function will see.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "oort/detail/argument_reader.hpp"
#include "oort/parameters.hpp"

namespace oort::detail {

/// Sets `out` if the value is of its kind.
inline bool take(const Value& value, Value& out) { return out = value, true; }
inline bool take(const Value& value, bool& out) { return out = value.is_true(), value.is_bool(); }
inline bool take(const Value& value, Number& out) { return out = Number{value}, value.is_number(); }
inline bool take(const Value& value, double& out) {
  return value.is_number() && (out = value.number(), true);
}
inline bool take(const Value& value, int64_t& out) {
  const auto whole = whole_number(value);
  return out = whole.value_or(0), whole.has_value();
}
inline bool take(const Value& value, Integer& out) {
  const auto whole = whole_number(value);
  out = Integer{whole ? Value::integer(*whole) : value};
  return out.is_integer();
}
inline bool take(const Value& value, Items& out) {
  return value.is_array() && (out = value.items(), true);
}
inline bool take(const Value& value, Members& out) {
  return value.is_object() && (out = value.members(), true);
}
template <class T>
bool take(const Value& value, NonEmpty<T>& out) {
  return !is_null_or_empty(value) && take(value, static_cast<T&>(out));
}

template <class T>
inline constexpr const char* expected = "a number";
template <>
inline constexpr const char* expected<int64_t> = "a whole number";
template <>
inline constexpr const char* expected<Integer> = expected<int64_t>;
template <>
inline constexpr const char* expected<bool> = "a boolean";
template <>
inline constexpr const char* expected<Items> = "an array";
template <>
inline constexpr const char* expected<Members> = "an object";
template <class T>
inline constexpr const char* expected<NonEmpty<T>> = expected<T>;

/// How many arguments a parameter takes.
template <uint32_t fewest, uint32_t at_most = fewest>
struct Takes {
  static constexpr uint32_t least = fewest;
  static constexpr uint32_t most = at_most;

  explicit Takes(Host /*host*/) {}
};

template <class T>
struct Parameter : Takes<1> {
  using Takes::Takes;

  static T read(ArgumentReader& in) {
    T out{};
    if (!take(in.next(), out)) [[unlikely]]
      in.reject(expected<T>);
    return out;
  }
};

template <>
struct Parameter<Named> : Takes<1> {
  using Takes::Takes;

  Named read(ArgumentReader& in) {
    const size_t position = in.position();
    if (const oort_argument* bound = in.bound()) {
      names.resize(position + 1);
      names[position] = view(bound->name);
    }
    return {in.next(), names[position]};
  }

  std::vector<std::string> names;  // Rest reads several arguments through one Parameter.
};

template <int64_t low, int64_t high, class T>
struct Parameter<Between<low, high, T>> : Takes<1> {
  using Takes::Takes;

  static Between<low, high, T> read(ArgumentReader& in) {
    T out{};
    if (!take(in.next(), out) || !(out >= low && out <= high)) [[unlikely]]
      in.reject(range());
    return {out};
  }

  static const char* range() {
    static const std::string text =
        expected<T> + (" from " + std::to_string(low)) +
        (high == std::numeric_limits<int64_t>::max() ? " up" : " to " + std::to_string(high));
    return text.c_str();
  }
};

template <>
struct Parameter<std::string_view> : Takes<1> {
  using Takes::Takes;

  static std::string_view read(ArgumentReader& in) {
    const Value& value = in.next();
    if (value.is_string()) [[likely]]
      return value.text();
    const auto text = in.bound() == nullptr ? to_text(value, in.arena()) : std::nullopt;
    if (!text) in.reject("text");
    return text.value_or("");
  }
};

template <>
struct Parameter<Bytes> : Takes<1> {
  using Takes::Takes;

  static Bytes read(ArgumentReader& in) {
    return {in.peek().is_bytes() ? in.next().text() : Parameter<std::string_view>::read(in)};
  }
};

template <>
struct Parameter<Time> : Takes<1> {
  explicit Parameter(Host host) : Takes(host), calendar(host) {}

  Time read(ArgumentReader& in) const {
    const Value time = calendar.to_time(in.next());
    if (!time.is_time()) in.reject("a time");
    return {time};
  }

  Calendar calendar;
};

template <class T>
class Parameter<Parsed<T>> : public Takes<1> {
 public:
  using Takes::Takes;

  Parsed<T> read(ArgumentReader& in) {
    if (const Value& value = in.next(); value.is_string()) return {&parsed(value.text())};
    in.reject("text");
    return {};
  }

 private:
  static constexpr size_t most_kept = 256;

  T& parsed(std::string_view text) {
    if (const auto found = kept_.find(text); found != kept_.end()) return found->second;
    if (kept_.size() == most_kept) kept_.clear();
    return kept_.try_emplace(std::string(text), text).first->second;
  }

  std::map<std::string, T, std::less<>> kept_;
};

template <class T>
struct Parameter<Constant<T>> : Parameter<T> {
  using Parameter<T>::Parameter;

  Constant<T> read(ArgumentReader& in) {
    if (in.bound() != nullptr && in.peek().is_missing()) {
      throw Error("argument " + std::to_string(in.position() + 1) + " must be a constant");
    }
    return {Parameter<T>::read(in)};
  }
};

template <class T>
struct Parameter<std::optional<T>> : Parameter<T> {
  using Parameter<T>::Parameter;

  std::optional<T> read(ArgumentReader& in) {
    const bool earlier_null = in.exchange_null(false);
    const T value = Parameter<T>::read(in);
    return in.exchange_null(earlier_null) ? std::nullopt : std::optional(value);
  }
};

template <class T>
struct Parameter<Omittable<T>> : Takes<0, 1> {
  explicit Parameter(Host host) : Takes(host), given(host) {}

  Omittable<T> read(ArgumentReader& in) {
    if (in.remaining() == 0) return {};
    return {std::optional<T>(std::in_place, given.read(in))};
  }

  Parameter<T> given;
};

template <class T, uint32_t fewest>
struct Parameter<Rest<T, fewest>> : Takes<fewest, OORT_ANY_NUMBER> {
  explicit Parameter(Host host) : Takes<fewest, OORT_ANY_NUMBER>(host), each(host) {}

  Rest<T, fewest> read(ArgumentReader& in) {
    const std::span<T> values = in.arena().allocate<T>(in.remaining());
    for (T& value : values) std::construct_at(&value, each.read(in));
    return {values};
  }

  Parameter<T> each;
};

template <>
struct Parameter<Arena> : Takes<0> {
  using Takes::Takes;

  static Arena read(ArgumentReader& in) { return in.arena(); }
};

template <class T>
  requires std::same_as<T, Calendar> || std::same_as<T, SizeLimit>
struct Parameter<T> : Takes<0> {
  explicit Parameter(Host host) : Takes(host), service(host) {}

  T read(ArgumentReader& /*in*/) const { return service; }

  T service;
};

}  // namespace oort::detail
