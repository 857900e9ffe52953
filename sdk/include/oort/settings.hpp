// Declaring a component's settings, once, as members of its Config struct.
//
//   struct Config { std::string server; int64_t qos = 1; };
//   static constexpr auto settings = oort::settings(
//       oort::required("server", &Config::server, "Address of the broker").address(),
//       oort::optional("qos", &Config::qos, "Quality of service").between(0, 2));
//
// A member is a std::string, bool, int64_t, std::chrono::milliseconds, std::vector<std::string> or
// OwnedValue, or a std::optional of one. Its initialiser is the default.
#pragma once

#include <chrono>
#include <limits>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "oort/abi/setting.h"
#include "oort/arena.hpp"

namespace oort {

/// How a member of type T is declared, read from a checked value, and shown as a default.
template <class T>
struct SettingType;

template <>
struct SettingType<std::string> {
  static constexpr oort_setting_type id = OORT_SETTING_TEXT;
  static std::string read(const Value& value) { return std::string(value.text()); }
  static Value show(const std::string& text) {
    return text.empty() ? Value() : Value::string(text);
  }
};

template <>
struct SettingType<bool> {
  static constexpr oort_setting_type id = OORT_SETTING_BOOL;
  static bool read(const Value& value) { return value.is_true(); }
  static Value show(bool truth) { return Value::boolean(truth); }
};

template <>
struct SettingType<int64_t> {
  static constexpr oort_setting_type id = OORT_SETTING_INTEGER;
  static int64_t read(const Value& value) { return value.as.integer; }
  static Value show(int64_t number) { return Value::integer(number); }
};

template <>
struct SettingType<std::chrono::milliseconds> {
  static constexpr oort_setting_type id = OORT_SETTING_DURATION;
  static auto read(const Value& value) { return std::chrono::milliseconds(value.as.integer); }
  static Value show(std::chrono::milliseconds time) { return Value::integer(time.count()); }
};

template <>
struct SettingType<std::vector<std::string>> {
  static constexpr oort_setting_type id = OORT_SETTING_LIST;
  static std::vector<std::string> read(const Value& value) {
    std::vector<std::string> list;
    for (const Value& item : value.items()) list.emplace_back(item.text());
    return list;
  }
  static Value show(const std::vector<std::string>& /*list*/) { return {}; }
};

template <>
struct SettingType<OwnedValue> {
  static constexpr oort_setting_type id = OORT_SETTING_ANY;
  static OwnedValue read(const Value& value) { return OwnedValue(value); }
  static Value show(const OwnedValue& value) { return *value; }
};

template <class T>
struct SettingType<std::optional<T>> : SettingType<T> {
  static Value show(const std::optional<T>& value) {
    return value ? SettingType<T>::show(*value) : Value();
  }
};

/// One declaration. abi/setting.h explains what each refinement means.
template <class Config, class T>
struct Setting {
  using Type = SettingType<T>;

  [[nodiscard]] constexpr Setting secret() const { return flagged(OORT_SETTING_SECRET); }
  [[nodiscard]] constexpr Setting address() const { return flagged(OORT_SETTING_ADDRESS); }
  [[nodiscard]] constexpr Setting per_message() const { return flagged(OORT_SETTING_PER_MESSAGE); }
  [[nodiscard]] constexpr Setting flagged(uint32_t flag) const {
    Setting result = *this;
    result.declared.flags |= flag;
    return result;
  }
  [[nodiscard]] constexpr Setting also(const char* alias) const {
    Setting result = *this;
    result.declared.alias = alias;
    return result;
  }
  [[nodiscard]] constexpr Setting one_of(const char* choices) const {
    Setting result = *this;
    result.declared.choices = choices;
    return result;
  }
  [[nodiscard]] constexpr Setting between(int64_t minimum, int64_t maximum) const {
    Setting result = *this;
    result.declared.minimum = minimum;
    result.declared.maximum = maximum;
    return result;
  }

  T Config::*member;
  oort_setting declared;
};

/// Integers and durations must not be negative, unless `between` says so.
template <class Config, class T>
constexpr Setting<Config, T> optional(const char* name, T Config::*member,
                                      const char* description) {
  return {member,
          {name, nullptr, description, nullptr, Value(), 0, std::numeric_limits<int64_t>::max(),
           SettingType<T>::id, 0}};
}

template <class Config, class T>
constexpr Setting<Config, T> required(const char* name, T Config::*member,
                                      const char* description) {
  return optional(name, member, description).flagged(OORT_SETTING_REQUIRED);
}

/// The declarations, as a tuple. Join two lists with std::tuple_cat.
template <class... Each>
constexpr auto settings(Each... each) {
  return std::tuple(each...);
}

/// The place of a setting among T's, which is also its place in oort_outgoing.settings.
template <class T>
consteval size_t setting_index(std::string_view name) {
  size_t index = 0;
  std::apply([&](auto... each) { (void)((name == each.declared.name || (++index, false)) || ...); },
             T::settings);
  if (index == std::tuple_size_v<decltype(T::settings)>) throw "no such setting";
  return index;
}

/// T's declarations, with their defaults, as the ABI wants them.
template <class T>
std::span<const oort_setting> declared_settings() {
  [[maybe_unused]] static const typename T::Config defaults{};
  static const std::vector<oort_setting> list = std::apply(
      [](auto... each) {
        ((each.declared.fallback = decltype(each)::Type::show(defaults.*each.member)), ...);
        return std::vector<oort_setting>{each.declared...};
      },
      T::settings);
  return list;
}

/// T's Config, from the checked values of its settings.
template <class T>
typename T::Config read_settings(const oort_value* values) {
  typename T::Config config{};
  const auto read = [&]<class Each>(const Each& each) {
    if (const Value value = *values++; !value.is_missing()) {
      config.*each.member = Each::Type::read(value);
    }
  };
  std::apply([&](const auto&... each) { (read(each), ...); }, T::settings);
  return config;
}

}  // namespace oort
