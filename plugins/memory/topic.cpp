#include "topic.hpp"

#include "oort/error.hpp"

namespace memory {
namespace {

constexpr size_t nowhere = std::string_view::npos;

/// Walks the levels of a topic or a filter. There is at least one, and any may be empty.
class Levels {
 public:
  explicit Levels(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return at_end_; }

  std::string_view take() {
    const std::string_view level = rest_.substr(0, rest_.find('/'));
    at_end_ = level.size() == rest_.size();
    rest_.remove_prefix(at_end_ ? level.size() : level.size() + 1);
    return level;
  }

 private:
  std::string_view rest_;
  bool at_end_ = false;
};

bool has_wildcard(std::string_view text) { return text.find_first_of("+#") != nowhere; }

/// Whether the filter matches some topic that begins with this text.
bool may_start_with(std::string_view filter, std::string_view start) {
  Levels given(start);
  for (Levels wanted(filter); !wanted.at_end();) {
    const std::string_view pattern = wanted.take();
    const std::string_view level = given.take();
    if (pattern == "#") return true;
    if (given.at_end()) return pattern == "+" || pattern.starts_with(level);
    if (pattern != "+" && pattern != level) return false;
  }
  return false;
}

std::string reversed(std::string_view text) { return {text.rbegin(), text.rend()}; }

}  // namespace

TopicRange::TopicRange(std::string_view setting)
    : is_template_(setting.find("{{") != nowhere), start_(setting.substr(0, setting.find("{{"))) {
  if (is_template_) {
    // An action such as {{- .x -}} removes the space around it.
    constexpr std::string_view space = " \t\r\n";
    start_.erase(start_.find_last_not_of(space) + 1);
    if (const size_t last = setting.rfind("}}"); last != nowhere) end_ = setting.substr(last + 2);
    end_.erase(0, end_.find_first_not_of(space));
  }
  if (setting.empty()) throw oort::Error("the topic is empty");
  if (has_wildcard(start_) || has_wildcard(end_)) {
    throw oort::Error("the topic \"" + std::string(setting) + "\" must not have + or #");
  }
}

Filter::Filter(std::string text) : text_(std::move(text)) {
  if (text_.empty()) throw oort::Error("the topic is empty");
  for (Levels levels(text_); !levels.at_end();) {
    const std::string_view level = levels.take();
    if (!has_wildcard(level) || level == "+" || (level == "#" && levels.at_end())) continue;
    throw oort::Error("the topic \"" + text_ +
                      "\" is not valid: + must be a whole level, and # the whole last one");
  }
}

bool Filter::matches(std::string_view topic) const {
  Levels given(topic);
  for (Levels wanted(text_); !wanted.at_end();) {
    const std::string_view pattern = wanted.take();
    if (pattern == "#") return true;
    if (given.at_end()) return false;
    if (const std::string_view level = given.take(); pattern != "+" && pattern != level) {
      return false;
    }
  }
  return given.at_end();
}

bool Filter::may_match(const TopicRange& range) const {
  if (!range.is_template_) return matches(range.start_);
  return may_start_with(text_, range.start_) &&
         may_start_with(reversed(text_), reversed(range.end_));
}

}  // namespace memory
