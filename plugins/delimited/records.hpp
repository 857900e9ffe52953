#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace delimited {

/// A line, or several if a quoted cell holds line breaks.
struct Record {
  /// A faulty record is its first line alone, so that a stray quote does not take the rest along.
  /// One that is too large has no size: its end may be far off.
  enum class Fault : uint8_t { sound, unclosed_quote, too_large };

  std::string_view text;  // Without its line end.
  size_t size = 0;        // With it.
  uint64_t lines = 1;
  Fault fault = Fault::sound;
};

constexpr std::string_view unclosed_quote = "a quoted cell has no closing quote";

/// Where records end.
struct Syntax {
  /// The record that `text` starts with. Nothing if it takes more bytes to tell.
  [[nodiscard]] std::optional<Record> first_record(std::string_view text, bool at_end) const;
  /// Whether it has nothing but spaces and delimiters.
  [[nodiscard]] bool is_blank(std::string_view record) const;

  std::vector<std::string_view> delimiters;  // Several, until the right one is known.
  size_t limit;
  char line_end = '\n';
};

}  // namespace delimited
