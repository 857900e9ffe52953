#include "expr/comparison.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "base/document.hpp"
#include "base/text.hpp"
#include "oort/compare.hpp"

namespace oort::expr {
namespace {

using sql::Kind;

template <Kind kind>
constexpr bool holds(bool is_less, bool is_greater) {
  if (kind == Kind::equal) return is_less == is_greater;
  if (kind == Kind::not_equal) return is_less != is_greater;
  if (kind == Kind::less) return is_less;
  if (kind == Kind::less_equal) return !is_greater;
  return kind == Kind::greater ? is_greater : !is_less;
}

/// Its type, and the value itself if that is short.
std::string shown(const Value& value) {
  constexpr size_t longest = 40;
  const bool is_short = value.is_number() || (value.is_string() && value.size <= longest);
  return is_short ? fmt::format("{} ({})", value.type_name(), to_json(value))
                  : std::string(value.type_name());
}

template <Kind kind>
Value test_others(const Value& left, const Value& right, const TimeZone& zone, Arena arena) {
  if (left.is_null() || right.is_null()) return Value::null();
  const auto order = left.is_time() || right.is_time()
                         ? compare(zone.to_time(left), zone.to_time(right))
                         : compare(left, right);
  if (order == std::partial_ordering::unordered) {
    return arena.error(fmt::format("cannot compare {} with {}", shown(left), shown(right)));
  }
  if (left.is_bool() && kind != Kind::equal && kind != Kind::not_equal) {
    return Value::error("booleans have no order");
  }
  return Value::boolean(holds<kind>(std::is_lt(order), std::is_gt(order)));
}

template <Kind kind>
Value test(const Value& left, const Value& right, const TimeZone& zone, Arena arena) {
  if (left.is_number() && right.is_number()) [[likely]] {
    // Numbers that differ as floats need no closer look, and no branch that the data decides.
    const bool is_less = left.number() < right.number();
    const bool is_greater = left.number() > right.number();
    if (is_less != is_greater) return Value::boolean(holds<kind>(is_less, is_greater));
  }
  return test_others<kind>(left, right, zone, arena);
}

template <Kind kind>
ExprPtr operation(const ExprPtr& left, const ExprPtr& right, const TimeZone& zone) {
  return row_by_row([&zone](Arena arena, const Value& a,
                            const Value& b) { return test<kind>(a, b, zone, arena); },
                    left, right);
}

/// A chain of `=` joined by OR. `item(index)` gives each candidate.
template <class Item>
Value is_among(const Value& subject, size_t count, Item item, const TimeZone& zone, Arena arena) {
  Value result = Value::boolean(false);
  for (size_t index = 0; index < count; ++index) {
    const Value& candidate = item(index);
    const Value match = candidate.is_error() ? candidate : equals(subject, candidate, zone, arena);
    if (match.is_true() || match.is_error()) return match;
    if (match.is_null()) result = match;
  }
  return result;
}

class InList final : public Expr {
 public:
  InList(Exprs operands, const TimeZone& zone) : operands_(std::move(operands)), zone_(zone) {
    for (const ExprPtr& item : std::span(operands_).subspan(1)) {
      const Value* known = item->constant();
      if (known == nullptr || !(known->is_number() || known->is_string()) ||
          (!set_.empty() && known->is_string() != set_.begin()->is_string())) {
        set_.clear();
        return;
      }
      set_.insert(*known);
    }
  }

  Column evaluate(Selection rows, Arena arena) override {
    const auto columns = evaluate_all(operands_, rows, arena);
    return map_rows(rows, arena, [&](uint32_t row) {
      const Value& subject = columns[0][row];
      if (subject.is_error()) return subject;
      if (!set_.empty() &&
          (set_.begin()->is_string() ? subject.is_string() : subject.is_number())) {
        return Value::boolean(set_.contains(subject));
      }
      const auto item = [&](size_t index) -> const Value& { return columns[index + 1][row]; };
      return is_among(subject, columns.size() - 1, item, zone_, arena);
    });
  }

 private:
  Exprs operands_;
  const TimeZone& zone_;
  /// The items, if they are all constant numbers or all constant text.
  std::unordered_set<Value, ValueHash, ValueSame> set_;
};

/// After a mismatch, only the latest `%` needs to take another character.
bool matches(std::string_view text, std::string_view pattern) {
  const auto next_character = [&](size_t at) {
    do {
      ++at;
    } while (at < text.size() && !starts_character(text[at]));
    return at;
  };
  size_t at = 0;
  size_t part = 0;
  size_t retry_at = 0;
  size_t retry_part = 0;
  while (at < text.size()) {
    const bool more = part < pattern.size();
    const size_t escaped = part + 1 < pattern.size() && pattern[part] == '\\' ? 1 : 0;
    if (more && pattern[part] == '%') {
      retry_part = ++part;
      retry_at = at;
    } else if (more && pattern[part] == '_') {
      ++part;
      at = next_character(at);
    } else if (more && pattern[part + escaped] == text[at]) {
      part += 1 + escaped;
      ++at;
    } else if (retry_part > 0) {
      part = retry_part;
      at = retry_at = next_character(retry_at);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%', part) == std::string_view::npos;
}

}  // namespace

ExprPtr comparison(Kind kind, const ExprPtr& left, const ExprPtr& right, const TimeZone& zone) {
  switch (kind) {
    case Kind::equal:
      return operation<Kind::equal>(left, right, zone);
    case Kind::not_equal:
      return operation<Kind::not_equal>(left, right, zone);
    case Kind::less:
      return operation<Kind::less>(left, right, zone);
    case Kind::less_equal:
      return operation<Kind::less_equal>(left, right, zone);
    case Kind::greater:
      return operation<Kind::greater>(left, right, zone);
    default:
      return operation<Kind::greater_equal>(left, right, zone);
  }
}

Value equals(const Value& left, const Value& right, const TimeZone& zone, Arena arena) {
  return test<Kind::equal>(left, right, zone, arena);
}

ExprPtr between(const ExprPtr& subject, const ExprPtr& low, const ExprPtr& high,
                const TimeZone& zone) {
  const auto compute = [&zone](Arena arena, const Value& value, const Value& from,
                               const Value& to) {
    const Value above = test<Kind::greater_equal>(value, from, zone, arena);
    if (!above.is_true() && !above.is_null()) return above;
    const Value below = test<Kind::less_equal>(value, to, zone, arena);
    return below.is_true() ? above : below;
  };
  return row_by_row(compute, subject, low, high);
}

ExprPtr in_list(Exprs operands, const TimeZone& zone) {
  return std::make_shared<InList>(std::move(operands), zone);
}

ExprPtr in_array(const ExprPtr& subject, const ExprPtr& array, const TimeZone& zone) {
  const auto compute = [&zone](Arena arena, const Value& value, const Value& items) {
    if (items.is_null()) return Value::null();
    if (!items.is_array()) {
      return arena.error(fmt::format("IN needs an array, not {}", items.type_name()));
    }
    const auto item = [&](size_t index) -> const Value& { return items.items()[index]; };
    return is_among(value, items.size, item, zone, arena);
  };
  return row_by_row(compute, subject, array);
}

ExprPtr like(const ExprPtr& subject, const ExprPtr& pattern) {
  const auto compute = [](Arena arena, const Value& text, const Value& shape) {
    if (text.is_string() && shape.is_string()) {
      return Value::boolean(matches(text.text(), shape.text()));
    }
    if (text.is_null() || shape.is_null()) return Value::null();
    return arena.error(
        fmt::format("LIKE needs text, not {}", (text.is_string() ? shape : text).type_name()));
  };
  return row_by_row(compute, subject, pattern);
}

}  // namespace oort::expr
