#include "sql/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/document.hpp"
#include "sql/limits.hpp"

namespace oort::sql {
namespace {

std::string joined(std::span<const ExpressionPtr> parts, std::string_view separator) {
  std::string text;
  for (const ExpressionPtr& part : parts) {
    if (!text.empty()) text += separator;
    text += to_text(*part);
  }
  return text;
}

std::string call_text(const Expression& call) {
  std::string text = fmt::format("{}({}{})", call.name, call.distinct ? "DISTINCT " : "",
                                 joined(call.operands, ", "));
  if (!call.over) return text;
  std::string over;
  if (!call.over->partition.empty()) over += " PARTITION BY " + joined(call.over->partition, ", ");
  for (const SortKey& key : call.over->order) {
    over += &key == call.over->order.data() ? " ORDER BY " : ", ";
    over += to_text(*key.expression) + (key.descending ? " DESC" : "");
  }
  if (call.over->when) over += " WHEN " + to_text(*call.over->when);
  return fmt::format("{} OVER ({})", text, over.erase(0, 1));
}

std::string choice_text(const Expression& choice) {
  std::span<const ExpressionPtr> parts = choice.operands;
  std::string text = "CASE";
  if (choice.has_subject) {
    text += " " + to_text(*parts[0]);
    parts = parts.subspan(1);
  }
  for (; parts.size() > 1; parts = parts.subspan(2)) {
    text += fmt::format(" WHEN {} THEN {}", to_text(*parts[0]), to_text(*parts[1]));
  }
  return fmt::format("{} ELSE {} END", text, to_text(*parts[0]));
}

}  // namespace

ExpressionPtr make(Expression expression) {
  expression.height = 1;
  for_each_part(expression, [&](const ExpressionPtr& part) {
    expression.height = std::max(expression.height, part->height + 1);
  });
  if (expression.height > max_depth) {
    expression.place.fail(fmt::format("the expression is more than {} levels deep", max_depth));
  }
  return std::make_shared<const Expression>(std::move(expression));
}

std::string to_text(const Expression& expression) {
  static const std::map<Kind, std::string_view> infix{
      {Kind::add, " + "},        {Kind::subtract, " - "},       {Kind::multiply, " * "},
      {Kind::divide, " / "},     {Kind::remainder, " % "},      {Kind::bit_and, " & "},
      {Kind::bit_or, " | "},     {Kind::bit_xor, " ^ "},        {Kind::equal, " = "},
      {Kind::not_equal, " != "}, {Kind::less, " < "},           {Kind::less_equal, " <= "},
      {Kind::greater, " > "},    {Kind::greater_equal, " >= "}, {Kind::in_array, " IN "},
      {Kind::like, " LIKE "},    {Kind::all, " AND "},          {Kind::any, " OR "}};
  const std::span<const ExpressionPtr> operands = expression.operands;
  const auto operand = [&](size_t index) { return to_text(*operands[index]); };
  switch (expression.kind) {
    case Kind::literal:
      return to_json(*expression.value);
    case Kind::column:
    case Kind::alias:
      return expression.name;
    case Kind::star:
      return expression.name.empty() ? "*" : expression.name + ".*";
    case Kind::dot:
      return operand(0) + "." + expression.name;
    case Kind::arrow:
      return operand(0) + "->" + expression.name;
    case Kind::index:
    case Kind::slice:
      return fmt::format("{}[{}]", operand(0), joined(operands.subspan(1), ":"));
    case Kind::call:
      return call_text(expression);
    case Kind::choice:
      return choice_text(expression);
    case Kind::negate:
      return "-(" + operand(0) + ")";
    case Kind::logical_not:
      return "(NOT " + operand(0) + ")";
    case Kind::is_null:
      return "(" + operand(0) + " IS NULL)";
    case Kind::in_list:
      return fmt::format("({} IN ({}))", operand(0), joined(operands.subspan(1), ", "));
    case Kind::between:
      return fmt::format("({} BETWEEN {})", operand(0), joined(operands.subspan(1), " AND "));
    default:
      return "(" + joined(operands, infix.at(expression.kind)) + ")";
  }
}

}  // namespace oort::sql
