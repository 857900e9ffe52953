#pragma once

#include <string>
#include <vector>

#include "sql/place.hpp"

namespace oort::templates {

struct Token {
  enum class Type {
    text,      // Outside the braces, trimmed as `{{-` and `-}}` ask.
    close,     // }}
    word,      // A keyword, a function, true, false or nil.
    field,     // .name, without its dot. Empty for the dot alone.
    variable,  // $name, with its dollar.
    string,
    number,
    symbol,  // ( ) | , = :=
    end
  };

  Type type;
  std::string text;
  size_t offset;
  bool is_attached;  // No blank stands before it.
};

/// Comments leave no tokens, and the last is `end`.
std::vector<Token> scan(const std::shared_ptr<const std::string>& source);

}  // namespace oort::templates
