#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/lexer.hpp"

namespace oort::sql {

/// The parsers' place among the tokens. It remembers what they looked for there, so that an error
/// can suggest the nearest keyword.
class Cursor {
 public:
  explicit Cursor(std::string_view text);

  [[nodiscard]] const Token& peek(size_t ahead = 0) const;
  [[nodiscard]] Place place() const { return {text_, peek().offset}; }
  const Token& take();

  /// `wanted` is a symbol, or a keyword in capitals.
  [[nodiscard]] bool is(std::string_view wanted, size_t ahead = 0) const;
  bool accept(std::string_view wanted);
  void expect(std::string_view wanted);

  /// A word that is not reserved, or a name in backticks.
  [[nodiscard]] bool is_name(size_t ahead = 0) const;
  std::string name(std::string_view what);
  /// A whole number of at least `least`.
  int64_t integer(std::string_view what, int64_t least);

  /// Throws, saying that `what` was expected here.
  [[noreturn]] void unexpected(std::string_view what) const;

  /// One or more of what `parse` gives, with commas between.
  template <class Parse>
  auto list(Parse parse) {
    std::vector<decltype(parse())> items;
    do {
      items.push_back(parse());
    } while (accept(","));
    return items;
  }

  /// Runs `parse` one level deeper, and throws before the stack could overflow.
  template <class Parse>
  auto nested(Parse parse) {
    descend();
    auto result = parse();
    --depth_;
    return result;
  }

 private:
  void descend();

  std::shared_ptr<const std::string> text_;
  std::vector<Token> tokens_;
  size_t position_ = 0;
  int depth_ = 0;
  std::vector<std::string_view> tried_;
};

}  // namespace oort::sql
