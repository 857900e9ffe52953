// Text as a row of characters. All text here is valid UTF-8.
#pragma once

#include <algorithm>
#include <string_view>

#include "oort/arena.hpp"

namespace oort::string {

constexpr bool starts_character(char byte) { return (static_cast<uint8_t>(byte) & 0xC0U) != 0x80; }

inline int64_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, &starts_character);
}

/// The first `count` characters, or all if there are fewer.
std::string_view first_characters(std::string_view text, int64_t count);

/// As std::string_view::find, in linear time.
size_t find(std::string_view text, std::string_view wanted);

std::string_view to_lower(std::string_view text, Arena arena);
std::string_view to_upper(std::string_view text, Arena arena);
std::string_view reverse(std::string_view text, Arena arena);

/// These drop whatever Unicode counts as white space.
std::string_view trim_start(std::string_view text);
std::string_view trim_end(std::string_view text);

}  // namespace oort::string
