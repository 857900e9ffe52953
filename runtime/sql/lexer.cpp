#include "sql/lexer.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include "base/text.hpp"

namespace oort::sql {
namespace {

class Lexer {
 public:
  explicit Lexer(const std::shared_ptr<const std::string>& text) : source_(text), text_(*text) {}

  Token next() {
    skip_blanks();
    start_ = position_;
    if (position_ == text_.size()) return {Token::Type::end, "", start_};
    const char first = peek();
    if (absl::ascii_isalpha(first) || first == '_') return word();
    if (absl::ascii_isdigit(first) || (first == '.' && absl::ascii_isdigit(peek(1))))
      return number();
    if (first == '"' || first == '\'') return string(first);
    return first == '`' ? quoted_name() : symbol();
  }

 private:
  [[nodiscard]] char peek(size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0';
  }
  [[nodiscard]] std::string_view rest() const { return text_.substr(position_); }
  [[nodiscard]] Token token(Token::Type type) const {
    return {type, std::string(text_.substr(start_, position_ - start_)), start_};
  }
  [[noreturn]] void fail(std::string_view reason) const { Place{source_, start_}.fail(reason); }

  void skip_while(bool (*matches)(unsigned char)) {
    while (matches(peek())) ++position_;
  }

  void skip_blanks() {
    while (true) {
      skip_while(absl::ascii_isspace);
      start_ = position_;
      if (rest().starts_with("\u00A0")) {  // A no-break space, as pasted from a web page.
        position_ += 2;
      } else if (rest().starts_with("--")) {
        position_ = std::min(text_.find('\n', position_), text_.size());
      } else if (rest().starts_with("/*")) {
        const size_t end = text_.find("*/", position_ + 2);
        if (end == std::string_view::npos) fail("this comment is never closed");
        position_ = end + 2;
      } else {
        return;
      }
    }
  }

  Token word() {
    skip_while([](unsigned char each) { return absl::ascii_isalnum(each) || each == '_'; });
    return token(Token::Type::word);
  }

  Token number() {
    skip_while(absl::ascii_isdigit);
    if (peek() == '.') {
      ++position_;
      skip_while(absl::ascii_isdigit);
    }
    const size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && absl::ascii_isdigit(peek(1 + sign))) {
      position_ += 1 + sign;
      skip_while(absl::ascii_isdigit);
    }
    return token(Token::Type::number);
  }

  Token string(char quote) {
    for (++position_; peek() != quote; position_ += peek() == '\\' ? 2 : 1) {
      if (position_ >= text_.size() || peek() == '\n') fail("this text is never closed");
    }
    const size_t length = position_++ - start_ - 1;
    std::string content;
    if (!absl::CUnescape({text_.data() + start_ + 1, length}, &content) || !is_utf8(content)) {
      fail(R"(this text has a bad escape; write a backslash as \\)");
    }
    return {Token::Type::string, std::move(content), start_};
  }

  Token quoted_name() {
    const size_t end = text_.find('`', position_ + 1);
    if (end == std::string_view::npos) fail("this name is never closed");
    if (end == position_ + 1) fail("a name cannot be empty");
    position_ = end + 1;
    return {Token::Type::quoted_name, std::string(text_.substr(start_ + 1, end - start_ - 1)),
            start_};
  }

  Token symbol() {
    const char first = peek();
    if (std::string_view("()[],;:.*+-/%&|^=<>!").find(first) == std::string_view::npos) {
      size_t length = 1;
      while (!starts_character(peek(length))) ++length;
      fail(
          fmt::format("unexpected {}; put backticks around a name that holds it, and plain quotes "
                      "around text",
                      printable(rest().substr(0, length))));
    }
    // As in eKuiper, blanks may split a symbol of two characters.
    const size_t second = text_.find_first_not_of(" \t", ++position_);
    if (second != std::string_view::npos) {
      const std::string pair{first, text_[second]};
      if (pair == "==") fail("write = to compare, not ==");
      if (pair == "<=" || pair == ">=" || pair == "!=" || pair == "<>" || pair == "->") {
        position_ = second + 1;
        return {Token::Type::symbol, pair, start_};
      }
    }
    return token(Token::Type::symbol);
  }

  const std::shared_ptr<const std::string>& source_;
  std::string_view text_;
  size_t position_ = 0;
  size_t start_ = 0;
};

}  // namespace

std::vector<Token> tokenize(const std::shared_ptr<const std::string>& text) {
  Lexer lexer(text);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().type != Token::Type::end) tokens.push_back(lexer.next());
  return tokens;
}

}  // namespace oort::sql
