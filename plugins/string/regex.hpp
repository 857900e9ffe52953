#pragma once

#include <re2/re2.h>

#include <string_view>
#include <vector>

#include "oort/results.hpp"

namespace oort::string {

/// A regular expression in RE2's syntax. It matches anywhere in a text, in linear time.
class Regex {
 public:
  /// Throws if the pattern is not valid.
  explicit Regex(std::string_view pattern);

  [[nodiscard]] bool matches(std::string_view text) const;

  /// Empty if there is none.
  std::string_view first_match(std::string_view text);

  /// In `replacement`, $1, ${1}, $name and ${name} stand for a group, and $$ for a dollar sign.
  /// A group that does not exist, or took no part, is empty.
  std::string_view replace_all(std::string_view text, std::string_view replacement, Arena arena,
                               SizeLimit limit);

 private:
  /// Fills the first `count` of `groups_` from the next match.
  bool search(std::string_view text, size_t from, size_t count);
  [[nodiscard]] std::string_view group(std::string_view name) const;
  void expand(std::string_view replacement, Writer& out, SizeLimit limit) const;

  RE2 compiled_;
  std::vector<re2::StringPiece> groups_;
};

}  // namespace oort::string
