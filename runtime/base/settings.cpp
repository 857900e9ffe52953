#include "base/settings.hpp"

#include <absl/time/time.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "oort/compare.hpp"
#include "oort/text.hpp"

namespace oort {
namespace {

/// Far enough for any use, and near enough that clocks cannot overflow.
constexpr absl::Duration longest_duration = absl::Hours(int64_t{24} * 365 * 100);

std::optional<int64_t> to_integer(const Value& value) {
  return whole_number(value.is_string() ? parse_number(value.text()).value_or(Value()) : value);
}

Value check_text(const oort_setting& setting, const Value& value, Arena arena) {
  const auto choices = alternatives(setting.choices);
  if (value.type == OORT_FLOAT && choices.empty()) fail("must be text: put it in quotes");
  const auto text = to_text(value, arena);
  if (!text) fail("must be text, not {}", value.type_name());
  if (choices.empty()) return Value::string(*text);
  for (const std::string& choice : choices) {
    if (equals_ignoring_case(choice, *text)) return arena.string(choice);
  }
  fail("must be one of {}, not {}", setting.choices, *text);
}

Value check_integer(const oort_setting& setting, const Value& value) {
  const auto number = to_integer(value);
  if (!number) fail("must be a whole number");
  if (*number < setting.minimum) fail("must be at least {}", setting.minimum);
  if (*number > setting.maximum) fail("must be at most {}", setting.maximum);
  return Value::integer(*number);
}

Value check_duration(const oort_setting& setting, const Value& value) {
  absl::Duration duration;
  if (const auto milliseconds = to_integer(value)) {
    duration = absl::Milliseconds(*milliseconds);
  } else if (!value.is_string() || !absl::ParseDuration(std::string(value.text()), &duration)) {
    fail("must be milliseconds, or a duration such as 1m30s");
  }
  if (duration > longest_duration) fail("must be under 100 years");
  const auto rounded = absl::ToInt64Milliseconds(absl::Ceil(duration, absl::Milliseconds(1)));
  return check_integer(setting, Value::integer(rounded));
}

Value check(const oort_setting& setting, const Value& value, Arena arena) {
  switch (setting.type) {
    case OORT_SETTING_TEXT:
      return check_text(setting, value, arena);
    case OORT_SETTING_BOOL:
      if (const auto truth = to_bool(value)) return Value::boolean(*truth);
      fail("must be true or false");
    case OORT_SETTING_INTEGER:
      return check_integer(setting, value);
    case OORT_SETTING_DURATION:
      return check_duration(setting, value);
    case OORT_SETTING_LIST: {
      if (!value.is_array()) fail("must be a list, not {}", value.type_name());
      const auto items = arena.copy(value.items());
      for (Value& item : items) item = check_text(setting, item, arena);
      return Value::array(items);
    }
    default:
      return value;
  }
}

}  // namespace

OwnedValue check_settings(std::span<const oort_setting> declared, const Properties& properties) {
  OwnedArena arena;
  std::vector<Value> values;
  for (const oort_setting& setting : declared) {
    Value given = properties.find(setting.name);
    if (given.is_missing() && setting.alias != nullptr) given = properties.find(setting.alias);
    const bool empty = given.is_missing() || (given.is_string() && given.size == 0);
    if (empty && (setting.flags & OORT_SETTING_REQUIRED) != 0) {
      fail("the setting {} is required", setting.name);
    }
    const bool takes_empty = setting.type == OORT_SETTING_TEXT && setting.choices == nullptr;
    try {
      const bool unset = given.is_missing() || (empty && !takes_empty);
      values.push_back(unset ? Value(setting.fallback) : check(setting, given, arena));
    } catch (const Error& error) {
      fail("the setting {} {}", setting.name, error.what());
    }
  }
  return OwnedValue(Value::array(values));
}

void add_setting_names(std::span<const oort_setting> declared, std::vector<std::string>& names) {
  for (const oort_setting& setting : declared) {
    names.emplace_back(setting.name);
    if (setting.alias != nullptr) names.emplace_back(setting.alias);
  }
}

void warn_of_unknown_keys(std::string_view owner, const Properties& section,
                          std::span<const std::string> known) {
  for (const Member& member : section.object().members()) {
    if (std::ranges::none_of(
            known, [&](const auto& name) { return equals_ignoring_case(name, member.name()); })) {
      log::warning("{}: ignoring {}{}", owner, member.name(), suggestion(member.name(), known));
    }
  }
}

void warn_of_slips(std::string_view owner, const Properties& properties,
                   std::span<const std::string> known) {
  for (const Member& member : properties.object().members()) {
    const auto is_it = [&](const auto& name) { return equals_ignoring_case(name, member.name()); };
    if (std::ranges::any_of(known, is_it)) continue;
    if (const auto nearest = nearest_name(member.name(), known)) {
      log::warning("{}: ignoring the setting {}; did you mean {}?", owner, member.name(), *nearest);
    }
  }
}

}  // namespace oort
