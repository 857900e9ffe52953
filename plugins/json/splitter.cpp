#include "splitter.hpp"

namespace json {
namespace {

constexpr std::string_view unclosed_array =
    "the JSON array that starts here is cut short: a comma or its closing ] is missing";

}  // namespace

void Splitter::split(oort::Split& split) {
  split.set_layout(oort::Value::boolean(true));
  while (!split.rest().empty()) {
    if (!(value_ ? take_value(split) : take_lines(split) && pass_between_values(split))) return;
  }
  if (split.at_end()) end_input(split);
}

bool Splitter::take_lines(oort::Split& split) {
  if (!by_lines_ || place_ != Place::top || !in_margin_) return true;
  while (split.rest().starts_with('{')) {
    const std::string_view rest = split.rest();
    const size_t end = rest.substr(0, limit_ + 1).find('\n');
    if (end == std::string_view::npos) return split.at_end() || rest.size() > limit_;
    std::string_view text = rest.substr(0, end);
    while (is_space(text.back())) text.remove_suffix(1);
    if (text.back() != '}') break;
    split.add(text, line_++);
    split.consume(end + 1);
    indent_ = 0;
  }
  return true;
}

/// Passes one character, or starts a value.
bool Splitter::pass_between_values(oort::Split& split) {
  const size_t size = split.rest().size();
  if (size == 0) return true;
  if (!split.skip_byte_order_mark()) return false;
  if (split.rest().size() < size) return true;

  const char next = split.rest().front();
  if (next == '\n' || is_space(next)) {
    pass_space(next);
    split.consume(1);
    return true;
  }
  alone_on_line_ = std::exchange(in_margin_, false) && next == '{' && place_ == Place::top;
  if (pass_punctuation(next)) {
    split.consume(1);
  } else if (place_ == Place::after_element) {
    split.add_error(unclosed_array, array_line_);
    place_ = Place::top;
  } else {
    value_.emplace(indent_, place_ != Place::top);
  }
  return true;
}

void Splitter::pass_space(char space) {
  if (space == '\n') {
    ++line_;
    indent_ = 0;
    in_margin_ = true;
    by_lines_ |= std::exchange(alone_on_line_, false);
  } else if (in_margin_) {
    ++indent_;
  }
}

/// Spare commas are let through: they lose nothing.
bool Splitter::pass_punctuation(char mark) {
  if (place_ == Place::top) {
    if (mark != '[') return mark == ',';
    array_line_ = line_;
    place_ = Place::before_element;
    return true;
  }
  if (mark != ',' && mark != ']') return false;
  place_ = mark == ',' ? Place::before_element : Place::top;
  return true;
}

bool Splitter::take_value(oort::Split& split) {
  const std::string_view text = too_large_ ? split.rest() : split.rest().substr(0, limit_ + 1);
  std::optional<Scanner::Extent> extent = value_->scan(text);
  if (!extent && !too_large_) {
    if (text.size() <= limit_ && !split.at_end()) return false;
    extent = value_->restart();
  }
  if (!too_large_ && (extent ? extent->size : text.size()) > limit_) {
    split.add_too_large(limit_, line_);
    too_large_ = true;
  }
  if (extent) {
    end_value(split, *extent);
  } else if (too_large_) {
    split.consume(text.size());
    value_->discard();
  } else {
    end_value(split, {text.size(), 0, 0, value_->bare()});
    if (place_ == Place::before_element) place_ = Place::top;  // One report is enough.
  }
  return true;
}

void Splitter::end_value(oort::Split& split, const Scanner::Extent& extent) {
  if (!std::exchange(too_large_, false)) {
    if (extent.whole) {
      split.add(split.rest().substr(0, extent.size), line_);
    } else {
      split.add_error("not valid JSON: it is cut short, or a quote or bracket is missing", line_);
    }
  }
  if (place_ != Place::top && extent.whole) {
    place_ = Place::after_element;
  } else if (line_ == array_line_) {
    place_ = Place::top;  // The array was a line of its own, and is lost with it.
  }
  if (extent.lines > 0) {
    alone_on_line_ = false;
    by_lines_ &= !extent.whole;
  }
  line_ += extent.lines;
  indent_ = extent.indent;
  in_margin_ = !extent.whole;
  split.consume(extent.size);
  value_.reset();
}

void Splitter::end_input(oort::Split& split) {
  if (std::exchange(place_, Place::top) != Place::top) split.add_error(unclosed_array, array_line_);
}

}  // namespace json
