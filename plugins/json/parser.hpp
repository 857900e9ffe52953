#pragma once

#include <simdjson.h>

#include <string>
#include <string_view>

namespace json {

/// simdjson's parser, with Oort's limit on nesting and with integers of any size.
class Parser {
 public:
  /// The text must be followed by padding.
  [[nodiscard]] simdjson::error_code parse(std::string_view text) {
    if (text.size() > parser_.capacity()) [[unlikely]]
      make_room(text.size());
    const simdjson::error_code error = parser_.parse(text.data(), text.size(), false).error();
    return error == simdjson::NUMBER_ERROR ? parse_with_floats(text) : error;
  }
  /// After a `parse` that succeeded, and until the next.
  [[nodiscard]] simdjson::dom::element root() const { return parser_.doc.root(); }

  /// Gives back the memory that an unusually large message took.
  void shrink();

 private:
  void make_room(size_t size);
  simdjson::error_code parse_with_floats(std::string_view text);

  simdjson::dom::parser parser_;
};

/// Why the text did not parse, for its author.
std::string explain(simdjson::error_code error, std::string_view text);

}  // namespace json
