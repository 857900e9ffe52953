// Names, as users type them and as messages show them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oort {

/// ASCII letters only.
bool equals_ignoring_case(std::string_view left, std::string_view right);
std::string lower_case(std::string_view text);

/// The parts of a list such as "a|b". None for null.
std::vector<std::string> alternatives(const char* list);

/// The known name that `name` is most likely a slip for, if any is close.
std::optional<std::string> nearest_name(std::string_view name, std::span<const std::string> known);

/// "; did you mean x?" for the nearest name, or nothing.
std::string suggestion(std::string_view name, std::span<const std::string> known);

/// With control characters written as escapes.
std::string printable(std::string_view text);

bool is_utf8(std::string_view text);

/// Whether a byte of UTF-8 begins a character.
constexpr bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80;
}

}  // namespace oort
