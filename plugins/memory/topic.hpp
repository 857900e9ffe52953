// Topics are levels between slashes. In a filter, + is any one level and # is all that remain.
#pragma once

#include <string>
#include <string_view>

namespace memory {

/// The topics that a sink may publish to, as far as the fixed text of its setting tells.
class TopicRange {
 public:
  /// From a topic or a template of one. Throws if it is empty or has a wildcard.
  explicit TopicRange(std::string_view setting);

 private:
  friend class Filter;
  bool is_template_;
  std::string start_;  // The whole topic, unless it is a template.
  std::string end_;
};

class Filter {
 public:
  /// Throws if it is empty or has a wildcard out of place.
  explicit Filter(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool matches(std::string_view topic) const;
  /// False only if no topic in the range matches.
  [[nodiscard]] bool may_match(const TopicRange& range) const;

 private:
  std::string text_;
};

}  // namespace memory
