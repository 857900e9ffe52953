#include "scanner.hpp"

#include <algorithm>
#include <utility>

namespace json {

std::optional<Scanner::Extent> Scanner::scan(std::string_view text) {
  while (!found_ && next_ < text.size()) {
    switch (state_) {
      case State::start:
        start(text[next_]);
        break;
      case State::bare:
        pass_bare(text);
        break;
      case State::structure:
        pass_structure(text);
        break;
      case State::string:
        pass_string(text);
        break;
      case State::margin:
        pass_margin(text);
        break;
      case State::lost:
        pass_lost_line(text);
        break;
    }
  }
  return found_;
}

void Scanner::start(char first) {
  if (first == '{' || first == '[' || (first == '"' && in_array_)) {
    state_ = State::structure;
  } else {
    state_ = State::bare;
    ++next_;
  }
}

void Scanner::pass_bare(std::string_view text) {
  next_ = std::min(text.find_first_of(in_array_ ? "\n\r,]" : "\n\r", next_), text.size());
  if (next_ < text.size()) finish();
}

void Scanner::pass_structure(std::string_view text) {
  while (state_ == State::structure && next_ < text.size()) {
    const char character = text[next_++];
    if (character == '\n') return begin_line();
    if (!is_space(character)) last_ = character;
    if (character == '"') {
      state_ = State::string;
      pass_string(text);
      if (found_) return;
    } else if (character == '{' || character == '[') {
      if (++depth_ < is_array_.size()) is_array_[depth_] = character == '[';
    } else if ((character == '}' || character == ']') && --depth_ == 0) {
      return finish();
    }
  }
}

void Scanner::pass_string(std::string_view text) {
  size_t next = next_;
  bool escaped = escaped_;
  for (; next < text.size() && text[next] != '\n' && (escaped || text[next] != '"'); ++next) {
    escaped = !escaped && text[next] == '\\';
  }
  escaped_ = escaped;
  next_ = next;
  if (next == text.size()) return;
  if (text[next_++] == '\n') {
    broken_ = true;
    found_ = restart_;
    return begin_line();
  }
  state_ = State::structure;
  if (depth_ == 0) finish();
}

void Scanner::begin_line() {
  ++lines_;
  column_ = 0;
  state_ = State::margin;
}

void Scanner::pass_margin(std::string_view text) {
  for (; next_ < text.size() && is_space(text[next_]); ++next_) ++column_;
  if (next_ == text.size()) return;
  state_ = broken_ ? State::lost : State::structure;
  constexpr std::string_view continuations = "\n}],:\"";
  if (column_ > indent_ || continuations.find(text[next_]) != std::string_view::npos) return;
  if (!restart_) restart_ = {next_, lines_, column_, false};
  if (broken_ || discarding_ || !expects_value()) found_ = restart_;
}

void Scanner::pass_lost_line(std::string_view text) {
  next_ = std::min(text.find('\n', next_), text.size());
  if (next_ == text.size()) return;
  ++next_;
  begin_line();
}

bool Scanner::expects_value() const {
  if (depth_ >= is_array_.size()) return false;
  return last_ == ':' || last_ == '[' || (last_ == ',' && is_array_[depth_]);
}

}  // namespace json
