#include "parser.hpp"

#include "oort/error.hpp"
#include "oort/text.hpp"

namespace json {
namespace {

static_assert(simdjson::SIMDJSON_PADDING <= OORT_ARENA_PADDING);

constexpr size_t usual_capacity = size_t{1} << 20U;

/// The size of the string, number or other character that the text starts with.
size_t token_size(std::string_view text) {
  if (!text.starts_with('"')) {
    return std::clamp<size_t>(text.find_first_not_of("+-.0123456789Ee"), 1, text.size());
  }
  size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

bool is_huge_integer(std::string_view token) {
  if (token.find_first_not_of("-0123456789") != std::string_view::npos) return false;
  const auto number = oort::parse_number(token);
  return number && !number->is_integer();
}

const char* fault(simdjson::error_code error, std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return "the message is empty";
  if (error == simdjson::UTF8_ERROR) return "the text is not UTF-8";
  if (text[first] != '{' && text[first] != '[') return "it does not start with { or [";
  switch (error) {
    case simdjson::UNCLOSED_STRING:
      return "a string has no closing quote";
    case simdjson::UNESCAPED_CHARS:
      return "a string holds a tab, line break or other control character";
    case simdjson::STRING_ERROR:
      return "a string has a bad escape after a backslash";
    case simdjson::NUMBER_ERROR:
      return "a number is malformed or out of range";
    case simdjson::T_ATOM_ERROR:
    case simdjson::F_ATOM_ERROR:
    case simdjson::N_ATOM_ERROR:
      return "a word other than true, false or null is not in quotes";
    case simdjson::TAPE_ERROR:
      return "a bracket, comma, colon or double quote is missing or misplaced, "
             "or a word such as NaN is not in quotes";
    default:
      return simdjson::error_message(error);
  }
}

}  // namespace

void Parser::shrink() {
  if (parser_.capacity() > usual_capacity) parser_ = simdjson::dom::parser();
}

void Parser::make_room(size_t size) {
  // simdjson counts the document as a level.
  if (const auto error = parser_.allocate(size + size / 4, OORT_MAX_NESTING + 1)) {
    throw oort::Error(simdjson::error_message(error));
  }
}

/// simdjson refuses integers beyond 64 bits, so they are spelt as floats.
simdjson::error_code Parser::parse_with_floats(std::string_view text) {
  std::string respelt;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_size(text));
    respelt += token;
    if (is_huge_integer(token)) respelt += ".0";
    text.remove_prefix(token.size());
  }
  return parser_.parse(respelt).error();
}

std::string explain(simdjson::error_code error, std::string_view text) {
  if (error == simdjson::DEPTH_ERROR) {
    return "the JSON is nested deeper than " + std::to_string(OORT_MAX_NESTING) + " levels";
  }
  return std::string("not valid JSON: ") + fault(error, text);
}

}  // namespace json
