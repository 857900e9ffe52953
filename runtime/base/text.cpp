#include "base/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <numeric>

namespace oort {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> earlier(to.size() + 1);
  std::vector<size_t> previous(to.size() + 1);
  std::vector<size_t> current(to.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (size_t i = 1; i <= from.size(); ++i) {
    earlier.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t replace = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, replace});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        current[j] = std::min(current[j], earlier[j - 2] + 1);
      }
    }
  }
  return current.back();
}

}  // namespace

bool equals_ignoring_case(std::string_view left, std::string_view right) {
  return absl::EqualsIgnoreCase({left.data(), left.size()}, {right.data(), right.size()});
}

std::string lower_case(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

std::vector<std::string> alternatives(const char* list) {
  if (list == nullptr) return {};
  return absl::StrSplit(list, '|');
}

std::optional<std::string> nearest_name(std::string_view name, std::span<const std::string> known) {
  constexpr size_t longest = 64;
  if (name.size() > longest) return {};
  std::optional<std::string> nearest;
  size_t limit = std::min(name.size(), std::clamp<size_t>(name.size() / 3, 1, 3) + 1);
  for (const std::string& candidate : known) {
    if (candidate.size() > longest || candidate == name) continue;
    const size_t distance = edit_distance(lower_case(name), lower_case(candidate));
    if (distance < limit) {
      limit = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view name, std::span<const std::string> known) {
  const auto nearest = nearest_name(name, known);
  return nearest ? "; did you mean " + *nearest + "?" : "";
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char character : text) {
    if (character == '\n') {
      result += "\\n";
    } else if (absl::ascii_iscntrl(character) && character != '\t') {
      result += fmt::format("\\x{:02x}", static_cast<int>(character));
    } else {
      result += character;
    }
  }
  return result;
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

}  // namespace oort
