#include "path_parser.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <re2/re2.h>

#include <charconv>
#include <memory>

#include "oort/results.hpp"
#include "path_operators.hpp"

namespace oort::object {
namespace {

// Parsing and matching recurse, and a path can come from data.
constexpr size_t longest_path = 1024;
constexpr int deepest_filter = 32;

Expression constant(const Value& value) {
  return [kept = OwnedValue(value)](const Value&, const Value&) { return *kept; };
}

class PathParser {
 public:
  explicit PathParser(std::string_view text) : rest_(text) {}

  std::vector<Step> whole_path() {
    expect("$");
    std::vector<Step> result = steps();
    if (!rest_.empty()) fail(". or [");
    return result;
  }

 private:
  std::vector<Step> steps() {
    std::vector<Step> result;
    while (true) {
      if (take("..")) {
        result.emplace_back(Descendants{});
        result.push_back(take("[") ? bracket() : member());
      } else if (take(".")) {
        result.push_back(member());
      } else if (take("[")) {
        result.push_back(bracket());
      } else {
        return result;
      }
    }
  }

  Step member() { return take("*") ? Step(Children{}) : Keys{{name()}}; }

  Step bracket() {
    Step step = selector();
    expect("]");
    return step;
  }

  Step selector() {
    if (take("*")) return Children{};
    if (take("?")) return Children{expression()};
    const std::optional<int64_t> index = integer();
    if (take(":")) {
      const std::optional<int64_t> end = integer();
      const int64_t step = take(":") ? integer().value_or(1) : 1;
      return Slice{index, end, step == 0 ? 1 : step};
    }
    Keys list{{index ? Key(*index) : key()}};
    while (take(",")) list.keys.push_back(key());
    return list;
  }

  Key key() {
    if (const std::optional<int64_t> index = integer()) return *index;
    return at_quote() ? quoted() : name();
  }

  /// Takes the operators that bind tighter than `floor`.
  Expression expression(int floor = 0) {
    Expression left = operand();
    while (const Operator* next = take_operator(floor)) {
      left = [apply = next->apply, left = std::move(left), right = expression(next->precedence)](
                 const Value& root, const Value& current) {
        return apply(left(root, current), right(root, current));
      };
    }
    return left;
  }

  const Operator* take_operator(int floor) {
    const auto* found = std::ranges::find_if(operators, [&](const Operator& each) {
      return each.precedence > floor && take(each.symbol);
    });
    return found != operators.end() ? found : nullptr;
  }

  Expression operand() {
    if (++depth_ > deepest_filter) throw Error("the JSON path is nested too deeply");
    Expression result = primary();
    --depth_;
    if (take("=~")) return matching(std::move(result), true);
    if (take("!~")) return matching(std::move(result), false);
    return result;
  }

  Expression matching(Expression text, bool wanted) {
    auto regex = std::make_shared<const RE2>(quoted(), RE2::Quiet);
    if (!regex->ok()) throw Error("bad regular expression: " + regex->error());
    return [text = std::move(text), regex, wanted](const Value& root, const Value& current) {
      const Value value = text(root, current);
      return Value::boolean(value.is_string() && RE2::PartialMatch(value.text(), *regex) == wanted);
    };
  }

  Expression primary() {
    if (take("(")) {
      Expression inner = expression();
      expect(")");
      return inner;
    }
    if (take("!")) {
      return [inner = operand()](const Value& root, const Value& current) {
        return Value::boolean(!passes(inner(root, current)));
      };
    }
    if (const bool from_root = take("$"); from_root || take("@")) {
      return [from_root, path = Path(steps())](const Value& root, const Value& current) {
        return path.first(root, from_root ? root : current);
      };
    }
    return literal();
  }

  Expression literal() {
    if (at_quote()) return constant(Value::string(quoted()));
    if (take("true")) return constant(Value::boolean(true));
    if (take("false")) return constant(Value::boolean(false));
    if (take("null")) return constant(Value::null());
    double rough = 0;
    const std::string_view digits(rest_.begin(),
                                  std::from_chars(rest_.begin(), rest_.end(), rough).ptr);
    const std::optional<Value> number = parse_number(digits);
    if (!number) fail("a value");
    rest_.remove_prefix(digits.size());
    return constant(*number);
  }

  std::optional<int64_t> integer() {
    skip_space();
    int64_t number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc{}) return {};
    rest_ = {end, rest_.end()};
    return number;
  }

  std::string name() {
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, [](char letter) {
                                  return absl::ascii_isalnum(letter) || letter == '_' ||
                                         !absl::ascii_isascii(letter);
                                }));
    if (word.empty()) fail("a name");
    rest_.remove_prefix(word.size());
    return std::string(word);
  }

  bool at_quote() {
    skip_space();
    return rest_.starts_with('"') || rest_.starts_with('\'');
  }

  std::string quoted() {
    if (!at_quote()) fail("text in quotes");
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) fail("text with a closing quote");
    std::string text;
    if (!absl::CUnescape({rest_.data() + 1, end - 1}, &text)) fail("text with valid escapes");
    rest_.remove_prefix(end + 1);
    return text;
  }

  void skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool take(std::string_view symbol) {
    skip_space();
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  void expect(const char* symbol) {
    if (!take(symbol)) fail(symbol);
  }

  [[noreturn]] void fail(const char* expected) const {
    throw Error(std::string("bad JSON path: expected ") + expected + " at " +
                (rest_.empty() ? "the end" : '"' + std::string(rest_) + '"'));
  }

  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

std::vector<Step> parse_path(std::string_view text) {
  if (text.size() > longest_path) {
    throw Error("the JSON path is longer than " + std::to_string(longest_path) + " bytes");
  }
  return PathParser(text).whole_path();
}

}  // namespace oort::object
