#pragma once

#include <optional>

#include "oort/codec.hpp"
#include "scanner.hpp"

namespace json {

/// Cuts a byte stream into its top-level objects and the elements of its top-level arrays.
///
/// Once an object has had a line to itself, the stream is taken for JSON lines: a line in braces
/// is a message, and is not scanned. Any other line still is.
class Splitter {
 public:
  explicit Splitter(size_t limit) : limit_(limit) {}

  void split(oort::Split& split);

 private:
  enum class Place : uint8_t { top, before_element, after_element };

  // Each of these returns false if it needs more bytes.
  bool take_lines(oort::Split& split);
  bool pass_between_values(oort::Split& split);
  bool take_value(oort::Split& split);

  void pass_space(char space);
  bool pass_punctuation(char mark);
  void end_value(oort::Split& split, const Scanner::Extent& extent);
  void end_input(oort::Split& split);

  size_t limit_;
  uint64_t line_ = 1;
  size_t indent_ = 0;
  bool in_margin_ = true;
  Place place_ = Place::top;
  uint64_t array_line_ = 0;
  std::optional<Scanner> value_;  // While the bytes at hand belong to one.
  bool too_large_ = false;        // The value has been reported, and is being discarded.
  bool alone_on_line_ = false;    // So far the line holds one object, and nothing else.
  bool by_lines_ = false;
};

}  // namespace json
