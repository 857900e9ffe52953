#pragma once

#include <simdjson.h>

#include <string>
#include <string_view>

namespace json {

/// simdjson's parser, with Oort's limit on nesting and with integers of any size.
class Parser {
 public:
  /// The text must be followed by padding. The result lasts until the next call.
  simdjson::simdjson_result<simdjson::dom::element> parse(std::string_view text) {
    if (text.size() > parser_.capacity()) [[unlikely]]
      make_room(text.size());
    const auto result = parser_.parse(text.data(), text.size(), false);
    if (result.error() == simdjson::NUMBER_ERROR) [[unlikely]]
      return parse_with_floats(text);
    return result;
  }

  /// Gives back the memory that an unusually large message took.
  void shrink();

 private:
  void make_room(size_t size);
  simdjson::simdjson_result<simdjson::dom::element> parse_with_floats(std::string_view text);

  simdjson::dom::parser parser_;
};

/// Why the text did not parse, for its author.
std::string explain(simdjson::error_code error, std::string_view text);

}  // namespace json
