#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>

#include "oort/abi/value.h"

namespace json {

/// Finds the end of one value in a byte stream, by its brackets and quotes alone.
///
/// A value is broken if a string runs over a line break, or if a line that could start the next
/// value comes where none belongs. Reading then goes on at the *restart*: the value's first later
/// line that is indented no deeper than the first, and does not begin as only a continuation does.
/// So a cut line costs only itself, and the inner objects of a broken one never pass for rows.
class Scanner {
 public:
  struct Extent {
    size_t size;     // Up to the value's end, or else up to the restart.
    uint64_t lines;  // The line breaks within it.
    size_t indent;   // Of the line on which reading goes on.
    bool whole;
  };

  /// `indent` is that of the line on which the value starts.
  Scanner(size_t indent, bool in_array) : indent_(indent), in_array_(in_array) {}

  /// `text` starts with the value. If the end is not in it, call again with more.
  std::optional<Extent> scan(std::string_view text);

  /// Where to go on if the end never comes.
  [[nodiscard]] const std::optional<Extent>& restart() const { return restart_; }
  /// Whether the value has no brackets or quotes to close, and so may end with the input.
  [[nodiscard]] bool bare() const { return state_ == State::bare; }

  /// The next text starts where the last ended. Nothing can be read twice from now on, so the
  /// first possible restart ends the value.
  void discard() {
    next_ = 0;
    discarding_ = true;
  }

 private:
  enum class State : uint8_t { start, bare, structure, string, margin, lost };

  void start(char first);
  void pass_bare(std::string_view text);
  void pass_structure(std::string_view text);
  void pass_string(std::string_view text);
  void pass_margin(std::string_view text);
  void pass_lost_line(std::string_view text);
  void begin_line();
  void finish() { found_ = {next_, lines_, indent_, true}; }
  [[nodiscard]] bool expects_value() const;

  size_t indent_;
  bool in_array_;
  State state_ = State::start;
  size_t next_ = 0;
  uint64_t lines_ = 0;
  size_t column_ = 0;
  size_t depth_ = 0;
  std::bitset<OORT_MAX_NESTING + 1> is_array_;  // By depth.
  char last_ = 0;                               // Outside strings, and not a space.
  bool escaped_ = false;
  bool broken_ = false;
  bool discarding_ = false;
  std::optional<Extent> restart_;
  std::optional<Extent> found_;
};

constexpr bool is_space(char character) {
  return character == ' ' || character == '\t' || character == '\r';
}

}  // namespace json
