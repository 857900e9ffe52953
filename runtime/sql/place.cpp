#include "sql/place.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace oort::sql {

void Place::fail(std::string_view reason) const { throw Error(describe(reason)); }

std::string Place::describe(std::string_view reason) const {
  if (!text) return std::string(reason);
  constexpr size_t context = 60;
  const std::string_view all = *text;
  const std::string_view before = all.substr(0, offset);
  const size_t line_start = before.rfind('\n') + 1;
  const auto characters = [](std::string_view part) {
    return static_cast<size_t>(std::ranges::count_if(part, starts_character));
  };

  size_t from = offset - std::min(offset - line_start, context);
  while (from < offset && !starts_character(all[from])) ++from;
  size_t to = std::min({all.find_first_of("\r\n", offset), offset + context, all.size()});
  while (to < all.size() && !starts_character(all[to])) ++to;
  std::string excerpt(all.substr(from, to - from));
  std::ranges::replace_if(
      excerpt, [](unsigned char each) { return each < ' '; }, ' ');

  return fmt::format("line {}, column {}: {}\n  {}\n  {}^", 1 + std::ranges::count(before, '\n'),
                     1 + characters(before.substr(line_start)), reason, excerpt,
                     std::string(characters(before.substr(from)), ' '));
}

}  // namespace oort::sql
