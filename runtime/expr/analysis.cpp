#include "expr/analysis.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "expr/call.hpp"

namespace oort::expr {

const sql::Expression* find_call(const sql::Expression& expression,
                                 const std::function<bool(const sql::Expression&)>& wanted) {
  std::unordered_set<const sql::Expression*> seen;
  std::vector<const sql::Expression*> open{&expression};
  while (!open.empty()) {
    const sql::Expression* next = open.back();
    open.pop_back();
    if (next->kind == sql::Kind::alias && !seen.insert(next).second) continue;
    if (next->kind == sql::Kind::call && wanted(*next)) return next;
    for_each_part(*next, [&](const sql::ExpressionPtr& part) { open.push_back(part.get()); });
  }
  return nullptr;
}

const sql::Expression* find_aggregate(const sql::Expression& expression,
                                      host::Components& components) {
  return find_call(expression, [&](const sql::Expression& call) {
    const auto function = components.find(host::Role::function, call.name);
    return function && is_aggregate(*function);
  });
}

bool needs_whole_window(const sql::Expression& expression, host::Components& components) {
  const auto is_about_window = [](const sql::Expression& call) {
    return call.name.starts_with("window_") || call.name.starts_with("last_agg_hit_") ||
           call.name == "row_number";
  };
  return find_call(expression, is_about_window) != nullptr ||
         find_aggregate(expression, components) != nullptr;
}

uint32_t call_flags(const sql::Expression& expression, host::Components& components) {
  if (expression.kind != sql::Kind::call) return 0;
  const auto function = components.find(host::Role::function, expression.name);
  return function ? signature_of(*function).flags : 0;
}

std::string natural_name(const sql::Expression& expression) {
  using enum sql::Kind;
  const sql::Kind kind = expression.kind;
  return kind == column || kind == alias ||
                 (kind == dot && expression.operands[0]->kind == column) || kind == call
             ? expression.name
             : "";
}

void check_argument_count(const sql::Expression& call, uint32_t least, uint32_t most,
                          std::string_view parameters) {
  const size_t given = call.operands.size();
  if (given < least || given > most) {
    call.place.fail(fmt::format("too {} arguments: it is {}({})", given < least ? "few" : "many",
                                call.name, parameters));
  }
}

}  // namespace oort::expr
