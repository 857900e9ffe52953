#include "graph/aliases.hpp"

#include <map>

#include "expr/analysis.hpp"
#include "expr/call.hpp"

namespace oort::graph {
namespace {

class Resolver {
 public:
  Resolver(const sql::Select& select, host::Components& components) : components_(components) {
    sources_.push_back(select.from.label());
    for (const sql::Join& join : select.joins) sources_.push_back(join.relation.label());
  }

  void define(sql::SelectItem& item) {
    resolve(item.expression);
    for (sql::SelectItem& replacement : item.replace) resolve(replacement.expression);
    constexpr uint32_t spreading = OORT_FUNCTION_YIELDS_ROWS | OORT_FUNCTION_YIELDS_COLUMNS;
    if (item.alias.empty() || (expr::call_flags(*item.expression, components_) & spreading) != 0)
      return;
    const sql::Expression* aggregate = expr::find_aggregate(*item.expression, components_);
    const bool aggregates = aggregate != nullptr && !aggregate->operands.empty() &&
                            aggregate->operands[0]->name == item.alias;
    item.expression = sql::make({.kind = sql::Kind::alias,
                                 .place = item.expression->place,
                                 .name = item.alias,
                                 .operands = {item.expression}});
    aliases_[item.alias] = {item.expression, aggregates};
  }

  void resolve(sql::ExpressionPtr& expression, bool in_aggregate = false) {
    if (!expression || names_source(*expression)) return;
    if (expression->kind == sql::Kind::column) {
      const auto alias = aliases_.find(expression->name);
      // In `avg(t) AS t, max(t)`, the second t can only be the column.
      if (alias != aliases_.end() && !(in_aggregate && alias->second.aggregates))
        expression = alias->second.node;
      return;
    }
    if (aliases_.empty() || expression->name == "meta" || expression->name == "mqtt") return;
    if (expression->kind == sql::Kind::call) {
      const auto function = components_.find(host::Role::function, expression->name);
      in_aggregate = in_aggregate || (function && expr::is_aggregate(*function));
    }
    sql::Expression copy = *expression;
    for (sql::ExpressionPtr& operand : copy.operands) resolve(operand, in_aggregate);
    if (copy.over) resolve(*copy.over);
    expression = sql::make(std::move(copy));
  }

  void resolve(sql::Over& over) {
    for (sql::ExpressionPtr& key : over.partition) resolve(key);
    for (sql::SortKey& key : over.order) resolve(key.expression);
    resolve(over.when);
  }

 private:
  struct Alias {
    sql::ExpressionPtr node;
    bool aggregates;  // The column of its own name.
  };

  [[nodiscard]] bool names_source(const sql::Expression& expression) const {
    return expression.kind == sql::Kind::dot && expression.operands[0]->kind == sql::Kind::column &&
           std::ranges::count(sources_, expression.operands[0]->name) > 0;
  }

  host::Components& components_;
  std::vector<std::string> sources_;
  std::map<std::string, Alias> aliases_;
};

}  // namespace

sql::Select resolve_aliases(sql::Select select, host::Components& components) {
  Resolver resolver(select, components);
  for (sql::SelectItem& item : select.items) resolver.define(item);
  for (sql::Join& join : select.joins) resolver.resolve(join.on);
  resolver.resolve(select.where);
  for (sql::ExpressionPtr& key : select.group_by) resolver.resolve(key);
  resolver.resolve(select.having);
  for (sql::SortKey& key : select.order_by) resolver.resolve(key.expression);
  if (select.window) {
    for (sql::ExpressionPtr& condition : select.window->conditions) resolver.resolve(condition);
    resolver.resolve(select.window->filter);
    resolver.resolve(select.window->over);
  }
  return select;
}

}  // namespace oort::graph
