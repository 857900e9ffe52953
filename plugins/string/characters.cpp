#include "characters.hpp"

#include <utf8proc.h>

#include <cstring>

namespace oort::string {
namespace {

using CodePoint = utf8proc_int32_t;

constexpr size_t longest_character = 4;

/// Removes the first character of the text, and gives it.
CodePoint take_character(std::string_view& text) {
  CodePoint point = 0;
  text.remove_prefix(utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      std::ssize(text), &point));
  return point;
}

std::string_view last_character(std::string_view text) {
  size_t start = text.size() - 1;
  while (!starts_character(text[start])) --start;
  return text.substr(start);
}

bool is_space(CodePoint point) {
  constexpr CodePoint next_line = 0x85;
  const utf8proc_category_t category = utf8proc_category(point);
  return (point >= '\t' && point <= '\r') || point == next_line ||
         category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

std::string_view map_characters(std::string_view text, Arena arena, CodePoint (*map)(CodePoint)) {
  Writer out(arena);
  while (!text.empty()) {
    char* next = out.reserve(longest_character);
    out.advance_to(next + utf8proc_encode_char(map(take_character(text)),
                                               reinterpret_cast<utf8proc_uint8_t*>(next)));
  }
  return out.finish();
}

}  // namespace

std::string_view first_characters(std::string_view text, int64_t count) {
  for (size_t index = 0; index < text.size(); ++index) {
    if (starts_character(text[index]) && count-- == 0) return text.substr(0, index);
  }
  return text;
}

size_t find(std::string_view text, std::string_view wanted) {
  if (wanted.empty() || text.empty()) return text.find(wanted);
  const void* found = memmem(text.data(), text.size(), wanted.data(), wanted.size());
  return found != nullptr ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

std::string_view to_lower(std::string_view text, Arena arena) {
  return map_characters(text, arena, &utf8proc_tolower);
}

std::string_view to_upper(std::string_view text, Arena arena) {
  // Unicode gives ß no single capital, though utf8proc does.
  return map_characters(
      text, arena, [](CodePoint point) { return point == U'ß' ? point : utf8proc_toupper(point); });
}

std::string_view reverse(std::string_view text, Arena arena) {
  Writer out(arena);
  while (!text.empty()) {
    const std::string_view last = last_character(text);
    out.append(last);
    text.remove_suffix(last.size());
  }
  return out.finish();
}

std::string_view trim_start(std::string_view text) {
  for (std::string_view rest = text; !rest.empty() && is_space(take_character(rest));) text = rest;
  return text;
}

std::string_view trim_end(std::string_view text) {
  while (!text.empty()) {
    std::string_view last = last_character(text);
    const size_t size = last.size();
    if (!is_space(take_character(last))) break;
    text.remove_suffix(size);
  }
  return text;
}

}  // namespace oort::string
