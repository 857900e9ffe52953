#pragma once

#include <string>
#include <vector>

#include "sql/place.hpp"

namespace oort::sql {

struct Token {
  enum class Type { word, quoted_name, string, number, symbol, end };

  Type type;
  std::string text;  // Without its quotes and escapes.
  size_t offset;
};

/// The last token is `end`. Throws at what is no token.
std::vector<Token> tokenize(const std::shared_ptr<const std::string>& text);

}  // namespace oort::sql
