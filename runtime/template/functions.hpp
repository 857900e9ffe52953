// The functions of templates: Go's own, and the everyday ones of Sprig.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/component.hpp"

namespace oort::templates {

/// What a function works in.
struct Setting {
  /// Throws if a text of this size could not be a message.
  void check_size(size_t bytes) const;
  [[nodiscard]] Value text(std::string_view content) const {
    check_size(content.size());
    return arena.string(content);
  }

  Arena arena;
  const host::Surroundings& surroundings;
};

using Arguments = std::span<const Value>;
inline constexpr size_t many = SIZE_MAX;

struct Function {
  const char* name;
  size_t least;
  size_t most;
  /// It throws an Error if it fails.
  Value (*call)(const Setting& setting, Arguments arguments);
  /// For `and` and `or`: an argument of this truth is the result, and the rest are not evaluated.
  std::optional<bool> stops_at{};
};

std::span<const Function> logic_functions();
std::span<const Function> number_functions();
std::span<const Function> text_functions();

const Function* find_function(std::string_view name);
std::vector<std::string> function_names();

/// False for 0, "", false, NULL and what is empty.
bool is_truthy(const Value& value);

}  // namespace oort::templates
