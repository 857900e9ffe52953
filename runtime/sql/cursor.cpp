#include "sql/cursor.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "oort/text.hpp"
#include "sql/limits.hpp"

namespace oort::sql {
namespace {

// Other keywords are known by where they stand, and so may also be names.
constexpr std::array<std::string_view, 27> reserved{
    "SELECT", "AS",    "FROM", "WHERE", "AND",  "OR",    "GROUP",   "HAVING", "ORDER",
    "BY",     "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "JOIN",    "ON",     "CASE",
    "WHEN",   "THEN",  "ELSE", "END",   "IN",   "NOT",   "BETWEEN", "LIKE",   "LIMIT"};

bool is_reserved(const Token& token) {
  return token.type == Token::Type::word && std::ranges::any_of(reserved, [&](auto word) {
           return equals_ignoring_case(word, token.text);
         });
}

std::shared_ptr<const std::string> checked_text(std::string_view text) {
  if (text.size() > max_statement_bytes) {
    fail("the SQL has {} bytes, and the limit is {}", text.size(), max_statement_bytes);
  }
  if (!is_utf8(text)) fail("the SQL is not valid UTF-8");
  return std::make_shared<const std::string>(text);
}

}  // namespace

Cursor::Cursor(std::string_view text) : text_(checked_text(text)), tokens_(tokenize(text_)) {}

const Token& Cursor::peek(size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& Cursor::take() {
  const Token& token = peek();
  ++position_;
  tried_.clear();
  return token;
}

bool Cursor::is(std::string_view wanted, size_t ahead) const {
  const Token& token = peek(ahead);
  return (token.type == Token::Type::word || token.type == Token::Type::symbol) &&
         equals_ignoring_case(token.text, wanted);
}

bool Cursor::accept(std::string_view wanted) {
  if (!is(wanted)) {
    tried_.push_back(wanted);
    return false;
  }
  take();
  return true;
}

void Cursor::expect(std::string_view wanted) {
  if (!accept(wanted)) unexpected(wanted);
}

bool Cursor::is_name(size_t ahead) const {
  const Token& token = peek(ahead);
  return token.type == Token::Type::quoted_name ||
         (token.type == Token::Type::word && !is_reserved(token));
}

std::string Cursor::name(std::string_view what) {
  if (is_reserved(peek())) {
    place().fail(fmt::format("expected {}, but {} is a keyword; as a name it needs backticks", what,
                             peek().text));
  }
  if (!is_name()) unexpected(what);
  return take().text;
}

int64_t Cursor::integer(std::string_view what, int64_t least) {
  const auto number = peek().type == Token::Type::number ? parse_number(peek().text) : std::nullopt;
  if (!number || number->type != OORT_INT) unexpected(fmt::format("{}, as a whole number", what));
  if (number->as.integer < least) place().fail(fmt::format("{} must be at least {}", what, least));
  take();
  return number->as.integer;
}

void Cursor::unexpected(std::string_view what) const {
  const Token& token = peek();
  if (token.type == Token::Type::end)
    place().fail(fmt::format("expected {}, but the SQL ends", what));
  const std::vector<std::string> tried(tried_.begin(), tried_.end());
  const char* quote = token.type == Token::Type::string ? "\"" : "";
  place().fail(fmt::format("expected {}, not {}{}{}{}", what, quote, printable(token.text), quote,
                           token.type == Token::Type::word ? suggestion(token.text, tried) : ""));
}

void Cursor::descend() {
  if (++depth_ > max_depth)
    place().fail(fmt::format("this is more than {} levels deep", max_depth));
}

}  // namespace oort::sql
