#include "records.hpp"

#include "cells.hpp"

namespace delimited {
namespace {

bool ends_with_delimiter(const Syntax& syntax, std::string_view before) {
  return trim_end(before).empty() ||
         std::ranges::any_of(syntax.delimiters, [&](std::string_view delimiter) {
           return before.ends_with(delimiter) || trim_end(before).ends_with(delimiter);
         });
}

bool starts_with_delimiter(const Syntax& syntax, std::string_view after) {
  return trim_end(trim_start(after), '\r').empty() ||
         std::ranges::any_of(syntax.delimiters, [&](std::string_view delimiter) {
           return after.starts_with(delimiter) || trim_start(after).starts_with(delimiter);
         });
}

Record up_to(std::string_view text, size_t end) {
  return {trim_end(text.substr(0, end), '\r'), std::min(end + 1, text.size())};
}

}  // namespace

std::optional<Record> Syntax::first_record(std::string_view text, bool at_end) const {
  const bool is_cut = text.size() > limit;
  text = text.substr(0, limit + 1);
  const auto end_of_line = [&](size_t from) {
    const size_t end = text.find(line_end, from);
    return end == none && at_end && !is_cut ? text.size() : end;
  };

  const size_t first_end = end_of_line(0);
  if (first_end == none) {
    return is_cut ? std::optional(Record{{}, 0, 0, Record::Fault::too_large}) : std::nullopt;
  }
  size_t end = first_end;
  for (size_t next = 0; (next = text.substr(0, end).find('"', next)) != none; ++next) {
    if (!ends_with_delimiter(*this, text.substr(0, next))) continue;
    next = closing_quote(text, next);
    if (next < end) continue;
    end = next == none ? none : end_of_line(next);
    if (end == none && !at_end && !is_cut) return {};
    if (end == none || !starts_with_delimiter(*this, text.substr(next + 1, end - next - 1))) {
      Record first_line = up_to(text, first_end);
      first_line.fault = Record::Fault::unclosed_quote;
      return first_line;
    }
  }
  Record record = up_to(text, end);
  if (end != first_end) record.lines += std::ranges::count(record.text, line_end);
  return record;
}

bool Syntax::is_blank(std::string_view record) const {
  return std::ranges::all_of(record, [&](char character) {
    return character == ' ' || character == '\t' ||
           std::ranges::any_of(delimiters, [&](std::string_view delimiter) {
             return delimiter.size() == 1 && delimiter.front() == character;
           });
  });
}

}  // namespace delimited
