// The cells of one record, as in RFC 4180. Spaces around a cell are dropped, and a quote is special
// only around a whole cell.
#pragma once

#include <algorithm>
#include <string_view>

#include "oort/arena.hpp"

namespace delimited {

constexpr size_t none = std::string_view::npos;

constexpr std::string_view trim_start(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trim_end(std::string_view text, char padding = ' ') {
  while (text.ends_with(padding)) text.remove_suffix(1);
  return text;
}

/// The quote that closes the one at `open`, or `none`.
constexpr size_t closing_quote(std::string_view text, size_t open) {
  size_t quote = text.find('"', open + 1);
  while (quote != none && text.substr(quote + 1).starts_with('"'))
    quote = text.find('"', quote + 2);
  return quote;
}

struct Cell {
  /// With doubled quotes made single.
  [[nodiscard]] std::string_view content(oort::Arena arena) const {
    if (!quoted || text.find('"') == none) return text;
    oort::Writer out(arena);
    for (size_t index = 0; index < text.size(); index += text[index] == '"' ? 2 : 1) {
      out.push_back(text[index]);
    }
    return out.finish();
  }

  std::string_view text;  // Without the quotes around it.
  bool quoted = false;
};

class Cells {
 public:
  Cells(std::string_view record, std::string_view delimiter)
      : rest_(record), delimiter_(delimiter) {}

  [[nodiscard]] bool done() const { return done_; }

  Cell next() {
    if (delimiter_.front() != ' ') rest_ = trim_start(rest_);
    const size_t close = rest_.starts_with('"') ? closing_quote(rest_, 0) : none;
    const size_t end = find_delimiter(close == none ? 0 : close + 1);
    const std::string_view text = trim_end(rest_.substr(0, end));
    done_ = end == none;
    if (!done_) rest_.remove_prefix(end + delimiter_.size());
    if (close == none || close + 1 != text.size()) return {text};
    return {text.substr(1, close - 1), true};
  }

 private:
  [[nodiscard]] size_t find_delimiter(size_t from) const {
    return delimiter_.size() == 1 ? rest_.find(delimiter_.front(), from)
                                  : rest_.find(delimiter_, from);
  }

  std::string_view rest_;
  std::string_view delimiter_;
  bool done_ = false;
};

}  // namespace delimited
