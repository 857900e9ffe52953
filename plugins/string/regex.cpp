#include "regex.hpp"

#include <absl/strings/ascii.h>

#include <charconv>
#include <optional>

#include "characters.hpp"

namespace oort::string {
namespace {

bool is_boundary(std::string_view text, const char* place) {
  return place == text.data() + text.size() || starts_character(*place);
}

/// Removes `name` or `{name}` from the start of the text, and gives the name.
std::optional<std::string_view> take_group_name(std::string_view& text) {
  const bool braced = text.starts_with('{');
  const std::string_view rest = text.substr(braced ? 1 : 0);
  const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, [](char letter) {
                                return absl::ascii_isalnum(letter) || letter == '_';
                              }));
  if (name.empty() || (braced && !rest.substr(name.size()).starts_with('}'))) return {};
  text.remove_prefix(name.size() + (braced ? 2 : 0));
  return name;
}

}  // namespace

Regex::Regex(std::string_view pattern) : compiled_(pattern, RE2::Quiet) {
  if (!compiled_.ok()) throw Error("bad regular expression: " + compiled_.error());
  groups_.resize(compiled_.NumberOfCapturingGroups() + 1);
}

bool Regex::matches(std::string_view text) const { return RE2::PartialMatch(text, compiled_); }

std::string_view Regex::first_match(std::string_view text) {
  return search(text, 0, 1) ? std::string_view(groups_[0]) : "";
}

std::string_view Regex::replace_all(std::string_view text, std::string_view replacement,
                                    Arena arena, SizeLimit limit) {
  const size_t count = replacement.find('$') == std::string_view::npos ? 1 : groups_.size();
  Writer out(arena);
  size_t copied = 0;
  for (size_t from = 0; from <= text.size() && search(text, from, count);) {
    const auto start = static_cast<size_t>(groups_[0].data() - text.data());
    const size_t end = start + groups_[0].size();
    out.append(text.substr(copied, start - copied));
    // An empty match right after another does not count.
    if (end > copied || from == 0) expand(replacement, out, limit);
    copied = end;
    from =
        start < end ? end : end + std::max<size_t>(first_characters(text.substr(end), 1).size(), 1);
  }
  limit.check(out.size() + text.size() - copied);
  out.append(text.substr(copied));
  return out.finish();
}

bool Regex::search(std::string_view text, size_t from, size_t count) {
  if (!compiled_.Match(text, from, text.size(), RE2::UNANCHORED, groups_.data(),
                       static_cast<int>(count))) {
    return false;
  }
  // \C and \B work on bytes.
  for (const re2::StringPiece& found : std::span(groups_).first(count)) {
    if (found.data() != nullptr &&
        !(is_boundary(text, found.begin()) && is_boundary(text, found.end()))) {
      throw Error("the regular expression matches part of a character");
    }
  }
  return true;
}

std::string_view Regex::group(std::string_view name) const {
  size_t index = groups_.size();
  if (std::from_chars(name.begin(), name.end(), index).ptr != name.end()) {
    const auto& names = compiled_.NamedCapturingGroups();
    const auto found = names.find(std::string(name));
    index = found != names.end() ? found->second : groups_.size();
  }
  return index < groups_.size() ? std::string_view(groups_[index]) : "";
}

void Regex::expand(std::string_view replacement, Writer& out, SizeLimit limit) const {
  const auto append = [&](std::string_view text) {
    limit.check(out.size() + text.size());
    out.append(text);
  };
  for (size_t dollar = 0; (dollar = replacement.find('$')) != std::string_view::npos;) {
    append(replacement.substr(0, dollar));
    replacement.remove_prefix(dollar + 1);
    if (const auto name = take_group_name(replacement)) {
      append(group(*name));
    } else {
      append("$");
      if (replacement.starts_with('$')) replacement.remove_prefix(1);
    }
  }
  append(replacement);
}

}  // namespace oort::string
