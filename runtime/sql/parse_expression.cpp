// Loosest first: OR; AND; NOT; comparisons; + - | ^; * / % &; unary minus; access.
#include <array>

#include "base/text.hpp"
#include "oort/text.hpp"
#include "sql/grammar.hpp"

namespace oort::sql::grammar {
namespace {

struct Infix {
  std::string_view symbol;
  Kind kind;
};

constexpr std::array<Infix, 4> products{
    {{"*", Kind::multiply}, {"/", Kind::divide}, {"%", Kind::remainder}, {"&", Kind::bit_and}}};
constexpr std::array<Infix, 4> sums{
    {{"+", Kind::add}, {"-", Kind::subtract}, {"|", Kind::bit_or}, {"^", Kind::bit_xor}}};
constexpr std::array<Infix, 7> comparisons{{{"=", Kind::equal},
                                            {"!=", Kind::not_equal},
                                            {"<>", Kind::not_equal},
                                            {"<", Kind::less},
                                            {"<=", Kind::less_equal},
                                            {">", Kind::greater},
                                            {">=", Kind::greater_equal}}};

std::optional<Kind> accept_infix(Cursor& in, std::span<const Infix> choices) {
  for (const Infix& choice : choices) {
    if (in.accept(choice.symbol)) return choice.kind;
  }
  return {};
}

ExpressionPtr node(Kind kind, const Place& place, Expressions operands) {
  return make({.kind = kind, .place = place, .operands = std::move(operands)});
}

ExpressionPtr literal(const Place& place, const Value& value) {
  return make({.kind = Kind::literal, .place = place, .value = OwnedValue(value)});
}

ExpressionPtr number(Cursor& in, const std::string& sign) {
  const Place place = in.place();
  const auto value = parse_number(sign + in.take().text);
  if (!value) place.fail("this number is out of range");
  return literal(place, *value);
}

ExpressionPtr choice(Cursor& in, const Place& place) {
  Expression result{.kind = Kind::choice, .place = place, .has_subject = !in.is("WHEN")};
  if (result.has_subject) result.operands.push_back(expression(in));
  in.expect("WHEN");
  do {
    result.operands.push_back(expression(in));
    in.expect("THEN");
    result.operands.push_back(expression(in));
  } while (in.accept("WHEN"));
  result.operands.push_back(in.accept("ELSE") ? expression(in) : literal(place, Value::null()));
  in.expect("END");
  return make(std::move(result));
}

ExpressionPtr call(Cursor& in, const Place& place, std::string_view name) {
  Expression result{.kind = Kind::call, .place = place, .name = lower_case(name)};
  // DISTINCT is not reserved, so it is a column unless an operand follows.
  result.distinct = in.is("DISTINCT") &&
                    (in.peek(1).type != Token::Type::symbol || in.is("(", 1)) &&
                    in.accept("DISTINCT");
  if (!in.is(")")) result.operands = in.list([&] { return expression(in); });
  in.expect(")");
  if (in.accept("OVER")) result.over = over(in);
  return make(std::move(result));
}

ExpressionPtr primary(Cursor& in) {
  const Place place = in.place();
  if (in.peek().type == Token::Type::number) return number(in, "");
  if (in.peek().type == Token::Type::string) return literal(place, Value::string(in.take().text));
  if (in.accept("TRUE")) return literal(place, Value::boolean(true));
  if (in.accept("FALSE")) return literal(place, Value::boolean(false));
  if (in.accept("NULL")) return literal(place, Value::null());
  if (in.accept("CASE")) return choice(in, place);
  if (in.accept("*")) return make({.kind = Kind::star, .place = place});
  if (in.accept("(")) {
    ExpressionPtr inner = expression(in);
    in.expect(")");
    return inner;
  }
  std::string name = in.name("an expression");
  if (in.accept("(")) return call(in, place, name);
  const bool starred = in.is(".") && in.is("*", 1) && in.accept(".") && in.accept("*");
  return make(
      {.kind = starred ? Kind::star : Kind::column, .place = place, .name = std::move(name)});
}

ExpressionPtr subscript(Cursor& in, const Place& place, const ExpressionPtr& array) {
  const auto bound = [&](std::string_view follower) {
    return in.is(follower) ? literal(place, Value::null()) : expression(in);
  };
  Expressions operands{array, bound(":")};
  if (in.accept(":")) operands.push_back(bound("]"));
  in.expect("]");
  const Kind kind = operands.size() == 3 ? Kind::slice : Kind::index;
  return node(kind, place, std::move(operands));
}

ExpressionPtr access(Cursor& in) {
  ExpressionPtr result = primary(in);
  while (result->kind != Kind::star) {
    const bool dotted = in.accept(".");
    if (!dotted && !in.accept("->")) {
      const Place place = in.place();
      if (!in.accept("[")) break;
      result = subscript(in, place, result);
      continue;
    }
    const Place place = in.place();
    // No keyword can follow here, so any word is a key.
    std::string key = in.peek().type == Token::Type::word ? in.take().text : in.name("a key");
    result = make({.kind = dotted ? Kind::dot : Kind::arrow,
                   .place = place,
                   .name = std::move(key),
                   .operands = {result}});
  }
  return result;
}

ExpressionPtr signed_operand(Cursor& in) {
  const Place place = in.place();
  if (!in.accept("-")) return access(in);
  if (in.peek().type == Token::Type::number) return number(in, "-");
  return node(Kind::negate, place, {in.nested([&] { return signed_operand(in); })});
}

template <class Operand>
ExpressionPtr chain(Cursor& in, std::span<const Infix> choices, Operand operand) {
  ExpressionPtr left = operand(in);
  while (left->kind != Kind::star) {
    const Place place = in.place();
    const auto kind = accept_infix(in, choices);
    if (!kind) break;
    left = node(*kind, place, {left, operand(in)});
  }
  return left;
}

ExpressionPtr product(Cursor& in) { return chain(in, products, signed_operand); }
ExpressionPtr sum(Cursor& in) { return chain(in, sums, product); }

/// What may follow `left [NOT]`, or null.
ExpressionPtr negatable(Cursor& in, const Place& place, const ExpressionPtr& left) {
  if (in.accept("LIKE")) return node(Kind::like, place, {left, sum(in)});
  if (in.accept("BETWEEN")) {
    const ExpressionPtr low = sum(in);
    in.expect("AND");
    return node(Kind::between, place, {left, low, sum(in)});
  }
  if (!in.accept("IN")) return nullptr;
  if (!in.accept("(")) return node(Kind::in_array, place, {left, sum(in)});
  Expressions operands = in.list([&] { return expression(in); });
  in.expect(")");
  operands.insert(operands.begin(), left);
  return node(Kind::in_list, place, std::move(operands));
}

ExpressionPtr comparison(Cursor& in) {
  ExpressionPtr left = sum(in);
  while (true) {
    const Place place = in.place();
    bool negated = false;
    if (const auto kind = accept_infix(in, comparisons)) {
      left = node(*kind, place, {left, sum(in)});
    } else if (in.accept("IS")) {
      negated = in.accept("NOT");
      in.expect("NULL");
      left = node(Kind::is_null, place, {left});
    } else {
      negated = in.accept("NOT");
      ExpressionPtr test = negatable(in, place, left);
      if (!test && negated) in.unexpected("IN, BETWEEN or LIKE");
      if (!test) return left;
      left = std::move(test);
    }
    if (negated) left = node(Kind::logical_not, place, {left});
  }
}

ExpressionPtr negation(Cursor& in) {
  const Place place = in.place();
  if (!in.accept("NOT")) return comparison(in);
  return node(Kind::logical_not, place, {in.nested([&] { return negation(in); })});
}

template <class Operand>
ExpressionPtr junction(Cursor& in, std::string_view keyword, Kind kind, Operand operand) {
  const Place place = in.place();
  Expressions operands{operand(in)};
  while (in.accept(keyword)) operands.push_back(operand(in));
  return operands.size() == 1 ? operands[0] : node(kind, place, std::move(operands));
}

ExpressionPtr conjunction(Cursor& in) { return junction(in, "AND", Kind::all, negation); }

}  // namespace

ExpressionPtr expression(Cursor& in) {
  return in.nested([&] { return junction(in, "OR", Kind::any, conjunction); });
}

SortKey sort_key(Cursor& in) {
  SortKey key{expression(in)};
  if (key.expression->kind == Kind::literal)
    key.expression->place.fail("ORDER BY needs a name or an expression, not a constant");
  key.descending = !in.accept("ASC") && in.accept("DESC");
  return key;
}

Over over(Cursor& in) {
  Over result;
  in.expect("(");
  if (in.accept("PARTITION")) {
    in.expect("BY");
    result.partition = in.list([&] { return expression(in); });
  }
  if (in.accept("ORDER")) {
    in.expect("BY");
    result.order = in.list([&] { return sort_key(in); });
  }
  if (in.accept("WHEN")) result.when = expression(in);
  in.expect(")");
  return result;
}

}  // namespace oort::sql::grammar
