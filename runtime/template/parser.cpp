#include <absl/strings/numbers.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "oort/text.hpp"
#include "sql/limits.hpp"
#include "template/functions.hpp"
#include "template/program.hpp"
#include "template/scanner.hpp"

namespace oort::templates {
namespace {

using Type = Token::Type;

class Parser {
 public:
  explicit Parser(std::string_view text)
      : source_(std::make_shared<const std::string>(text)), tokens_(scan(source_)) {}

  Program run() {
    program_.nodes = list();
    if (peek().type != Type::end) fail_here(fmt::format("this {} belongs to nothing", peek().text));
    return std::move(program_);
  }

 private:
  [[nodiscard]] const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  [[noreturn]] void fail_here(std::string_view reason) const {
    sql::Place{source_, peek().offset}.fail(reason);
  }

  [[nodiscard]] bool is(std::string_view text, size_t ahead = 0) const {
    const Token& token = peek(ahead);
    return token.text == text &&
           (token.type == Type::word || token.type == Type::symbol || token.type == Type::close);
  }
  bool accept(std::string_view text) { return is(text) && ++at_ > 0; }
  void expect(std::string_view text) {
    if (!accept(text)) fail_here(fmt::format("expected {}", text == "end" ? "{{end}}" : text));
  }

  template <class Parse>
  auto nested(Parse parse) {
    if (++depth_ > sql::max_depth)
      fail_here(fmt::format("this is more than {} levels deep", sql::max_depth));
    auto result = parse();
    --depth_;
    return result;
  }

  std::vector<Node> list() {
    std::vector<Node> nodes;
    while (peek().type != Type::end && !is("end") && !is("else"))
      nodes.push_back(nested([&] { return node(); }));
    return nodes;
  }

  Node node() {
    if (peek().type == Type::text) return {Node::Kind::text, tokens_[at_++].text};
    if (accept("if")) return block(Node::Kind::condition);
    if (accept("with")) return block(Node::Kind::with);
    if (accept("range")) return block(Node::Kind::range);
    if ((is("break") || is("continue")) && loops_ == 0)
      fail_here(peek().text + " must be inside a range");
    Node result{accept("break")      ? Node::Kind::stop_loop
                : accept("continue") ? Node::Kind::continue_loop
                                     : Node::Kind::action};
    if (result.kind == Node::Kind::action) result.pipeline = pipeline(1);
    expect("}}");
    return result;
  }

  /// Up to and with its {{end}}.
  Node block(Node::Kind kind) {
    const size_t visible = variables_.size();
    const int loops = kind == Node::Kind::range ? 1 : 0;
    Node result{.kind = kind, .pipeline = pipeline(1 + loops)};
    expect("}}");
    loops_ += loops;
    result.body = list();
    loops_ -= loops;
    const bool has_else = accept("else");
    if (has_else && (is("if") || is("with"))) {
      result.otherwise.push_back(nested([&] { return node(); }));
    } else {
      if (has_else) expect("}}");
      if (has_else) result.otherwise = list();
      expect("end");
      expect("}}");
    }
    variables_.resize(visible);
    return result;
  }

  Pipeline pipeline(size_t most_targets) {
    std::vector<std::string> declared;
    Pipeline result;
    const size_t targets = most_targets > 1 && is(",", 1) && peek(2).type == Type::variable ? 2 : 1;
    const size_t sign = 2 * targets - 1;
    if (peek().type == Type::variable && (is(":=", sign) || is("=", sign))) {
      const bool declares = is(":=", sign);
      for (size_t left = targets; left > 0; --left, at_ += 2) {
        if (declares) declared.push_back(peek().text);
        result.targets.push_back(declares ? program_.variable_count++ : variable());
      }
    }
    do {
      result.commands.push_back(command(!result.commands.empty()));
    } while (accept("|"));
    for (size_t index = 0; index < declared.size(); ++index)
      variables_.emplace_back(declared[index], result.targets[index]);
    return result;
  }

  Command command(bool is_piped_to) {
    const sql::Place place{source_, peek().offset};
    Command operands{operand()};
    while (!is("|") && !is(")") && !is("}}")) operands.push_back(operand());
    const size_t given = operands.size() - (is_piped_to ? 0 : 1);
    for (const Operand& each : operands) {
      const bool leads = &each == operands.data();
      if (each.function != nullptr) check_arity(*each.function, leads ? given : 0, place);
      if (each.function == nullptr && leads && given > 0)
        place.fail("only a function can take arguments");
    }
    return operands;
  }

  static void check_arity(const Function& function, size_t given, const sql::Place& place) {
    if (given < function.least || given > function.most) {
      place.fail(fmt::format("too {} arguments for {}", given < function.least ? "few" : "many",
                             function.name));
    }
  }

  Operand operand() {
    Operand result = term();
    for (; peek().type == Type::field && peek().is_attached; ++at_) {
      if (peek().text.empty()) fail_here("expected a name after the dot");
      result.fields.push_back(peek().text);
    }
    return result;
  }

  Operand term() {
    using Kind = Operand::Kind;
    if (accept("(")) {
      auto inner = std::make_shared<const Pipeline>(nested([&] { return pipeline(1); }));
      expect(")");
      return {.kind = Kind::pipeline, .pipeline = std::move(inner)};
    }
    Operand result;
    const Token& token = peek();
    if (token.type == Type::variable) {
      result = {.kind = Kind::variable, .variable = variable()};
    } else if (token.type == Type::field) {
      if (!token.text.empty()) result.fields.push_back(token.text);
    } else if (token.type == Type::word && !is("true") && !is("false") && !is("nil")) {
      result = {.kind = Kind::function, .function = find_function(token.text)};
      if (result.function == nullptr)
        fail_here("there is no function " + token.text + suggestion(token.text, function_names()));
    } else {
      result = {.kind = Kind::literal, .literal = OwnedValue(literal(token))};
    }
    ++at_;
    return result;
  }

  [[nodiscard]] Value literal(const Token& token) const {
    if (token.type == Type::string) return Value::string(token.text);
    if (token.type == Type::word)
      return token.text == "nil" ? Value::null() : Value::boolean(token.text == "true");
    if (token.type != Type::number) fail_here("expected a value");
    if (const auto number = parse_number(token.text)) return *number;
    int64_t hex = 0;
    if (!token.text.starts_with("0x") || !absl::SimpleHexAtoi(token.text, &hex))
      fail_here("this is not a number");
    return Value::integer(hex);
  }

  [[nodiscard]] size_t variable() const {
    const auto innermost =
        std::find_if(variables_.rbegin(), variables_.rend(),
                     [&](const auto& each) { return each.first == peek().text; });
    if (innermost == variables_.rend()) fail_here("there is no variable " + peek().text);
    return innermost->second;
  }

  std::shared_ptr<const std::string> source_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
  int depth_ = 0;
  int loops_ = 0;
  std::vector<std::pair<std::string, size_t>> variables_{{"$", 0}};
  Program program_;
};

}  // namespace

Program parse(std::string_view text) {
  if (text.size() > sql::max_statement_bytes)
    fail("it has {} bytes, and the limit is {}", text.size(), sql::max_statement_bytes);
  if (!is_utf8(text)) fail("it is not valid UTF-8");
  return Parser(text).run();
}

}  // namespace oort::templates
