#include "expr/binder.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "expr/access.hpp"
#include "expr/arithmetic.hpp"
#include "expr/comparison.hpp"
#include "expr/logic.hpp"

namespace oort::expr {
namespace {

using sql::Kind;

/// Aliases of aliases can stand for far more than the text shows.
constexpr size_t most_expressions = 1'000'000;

bool names_source(const Shape& shape, std::string_view name) {
  return std::ranges::find(shape.sources, name) != shape.sources.end();
}

}  // namespace

ExprPtr Binder::value(const sql::ExpressionPtr& expression) {
  const ExprPtr bound = bind(expression);
  return is_condition(expression->kind) ? folded(unknown_as_false(bound), {bound}) : bound;
}

Exprs Binder::values(std::span<const sql::ExpressionPtr> expressions) {
  Exprs bound;
  for (const sql::ExpressionPtr& expression : expressions) bound.push_back(value(expression));
  return bound;
}

ExprPtr Binder::condition(const sql::ExpressionPtr& expression) {
  ExprPtr bound = bind(expression);
  if (is_condition(expression->kind)) return bound;
  const bool is_arithmetic =
      expression->kind >= Kind::negate && expression->kind <= Kind::remainder;
  if (is_arithmetic || (expression->kind == Kind::literal && expression->value->type > OORT_BOOL)) {
    expression->place.fail("a condition must be true or false");
  }
  return folded(as_condition(bound), {bound});
}

Ordering Binder::ordering(std::span<const sql::SortKey> keys) {
  Ordering result;
  for (const sql::SortKey& key : keys) {
    result.keys.push_back(value(key.expression));
    result.descending.push_back(key.descending);
  }
  return result;
}

ExprPtr Binder::require(const Demand& demand, std::string_view absence) {
  ExprPtr found = scope_.provide(demand);
  if (!found) demand.place.fail(absence);
  return found;
}

ExprPtr Binder::bind(const sql::ExpressionPtr& expression) {
  if (++environment_.expression_count > most_expressions) {
    expression->place.fail("the rule is too complex");
  }
  switch (expression->kind) {
    case Kind::literal:
      return constant(environment_.keep(*expression->value));
    case Kind::column:
      return column("", *expression);
    case Kind::alias:
      return staged(Demand::What::alias, expression);
    case Kind::star:
      expression->place.fail("* can only be selected, or passed to a function");
    case Kind::call:
      return call(expression);
    default:
      break;
  }
  const sql::Expression& first = *expression->operands[0];
  if (expression->kind == Kind::dot && first.kind == Kind::column &&
      names_source(scope_.shape(), first.name)) {
    return column(first.name, *expression);
  }
  const Exprs inputs = operands(*expression);
  return folded(operation(*expression, inputs), inputs);
}

Exprs Binder::operands(const sql::Expression& expression) {
  const Kind kind = expression.kind;
  const size_t count = expression.operands.size();
  Exprs bound;
  for (size_t index = 0; index < count; ++index) {
    const sql::ExpressionPtr& operand = expression.operands[index];
    const bool is_when =
        kind == Kind::choice && !expression.has_subject && index % 2 == 0 && index + 1 < count;
    if (is_when || kind == Kind::all || kind == Kind::any || kind == Kind::logical_not) {
      bound.push_back(condition(operand));
    } else {
      bound.push_back(kind == Kind::is_null ? bind(operand) : value(operand));
    }
  }
  return bound;
}

ExprPtr Binder::operation(const sql::Expression& expression, Exprs operands) {
  const TimeZone& zone = environment_.surroundings.zone;
  switch (expression.kind) {
    case Kind::dot:
    case Kind::arrow:
      return member(operands[0], expression.name);
    case Kind::index:
      return element(operands[0], operands[1]);
    case Kind::slice:
      return slice(operands[0], operands[1], operands[2]);
    case Kind::choice:
      if (!expression.has_subject) return choice(nullptr, std::move(operands), zone);
      return choice(operands[0], {operands.begin() + 1, operands.end()}, zone);
    case Kind::negate:
      return arithmetic(Kind::subtract, constant(Value::integer(0)), operands[0]);
    case Kind::in_list:
      return in_list(std::move(operands), zone);
    case Kind::in_array:
      return in_array(operands[0], operands[1], zone);
    case Kind::between:
      return between(operands[0], operands[1], operands[2], zone);
    case Kind::like:
      return like(operands[0], operands[1]);
    case Kind::is_null:
      return row_by_row([](Arena, const Value& each) { return Value::boolean(each.is_null()); },
                        operands[0]);
    case Kind::logical_not:
      return logical_not(operands[0]);
    case Kind::all:
      return all_of(std::move(operands));
    case Kind::any:
      return any_of(std::move(operands));
    default:
      return is_condition(expression.kind)
                 ? comparison(expression.kind, operands[0], operands[1], zone)
                 : arithmetic(expression.kind, operands[0], operands[1]);
  }
}

ExprPtr Binder::column(const std::string& source, const sql::Expression& expression) {
  const Demand demand{Demand::What::column, source, expression.name, nullptr, expression.place};
  if (ExprPtr found = scope_.provide(demand)) return found;
  const auto known = scope_.shape().columns.value_or(std::vector<std::string>());
  expression.place.fail(fmt::format("there is no column {}{}{}", source.empty() ? "" : source + ".",
                                    expression.name, suggestion(expression.name, known)));
}

void Binder::check_source(const sql::Expression& star) const {
  if (!star.name.empty() && !names_source(scope_.shape(), star.name)) {
    star.place.fail(fmt::format("there is no stream {} here{}", star.name,
                                suggestion(star.name, scope_.shape().sources)));
  }
}

ExprPtr Binder::record(const sql::Expression& star) {
  check_source(star);
  return require({.what = Demand::What::record, .source = star.name, .place = star.place},
                 "the whole row is not known here");
}

ExprPtr Binder::staged(Demand::What what, const sql::ExpressionPtr& expression) {
  const Demand demand{.what = what, .expression = expression, .place = expression->place};
  if (ExprPtr found = scope_.provide(demand)) return found;
  return scope_.remember(demand, work_out(demand));
}

ExprPtr Binder::folded(ExprPtr expr, const Exprs& inputs) {
  if (!std::ranges::all_of(inputs,
                           [](const ExprPtr& each) { return each->constant() != nullptr; })) {
    return expr;
  }
  OwnedArena scratch;
  return constant(environment_.keep(expr->evaluate(all_rows(1, scratch), scratch)[0]));
}

}  // namespace oort::expr
