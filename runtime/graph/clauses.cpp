#include "graph/clauses.hpp"

#include <set>

#include "base/log.hpp"
#include "expr/analysis.hpp"

namespace oort::graph {
namespace {

/// Refuses a column that is neither a group key nor inside an aggregate.
class HavingCheck {
 public:
  HavingCheck(const sql::Select& select, host::Components& components) : components_(components) {
    for (const sql::ExpressionPtr& key : select.group_by) {
      keys_.insert({to_text(*key), expr::natural_name(*key)});
    }
  }

  void check(const sql::Expression& expression) {
    if (!seen_.insert(&expression).second || keys_.contains(to_text(expression))) return;
    if (expression.kind == sql::Kind::dot && keys_.contains(expression.name)) return;
    if (expression.kind == sql::Kind::column) {
      expression.place.fail(
          fmt::format("in HAVING, {} must be a group key or inside an aggregate", expression.name));
    }
    if (expression.kind == sql::Kind::call &&
        expr::find_aggregate(expression, components_) == &expression)
      return;
    for_each_part(expression, [&](const sql::ExpressionPtr& part) { check(*part); });
  }

 private:
  host::Components& components_;
  std::set<std::string> keys_;
  std::set<const sql::Expression*> seen_;
};

}  // namespace

void check_clauses(const sql::Select& select, host::Components& components) {
  if (!select.group_by.empty() && !select.window) {
    select.group_by[0]->place.fail("GROUP BY needs a window, such as TUMBLINGWINDOW(ss, 10)");
  }
  if (select.having) HavingCheck(select, components).check(*select.having);
  const auto numbers_rows = [](const sql::Expression& call) { return call.name == "row_number"; };
  if (const auto* call = select.where ? expr::find_call(*select.where, numbers_rows) : nullptr) {
    call->place.fail("rows are numbered after WHERE");
  }
  if (select.window && select.window->filter &&
      expr::needs_whole_window(*select.window->filter, components)) {
    select.window->filter->place.fail("FILTER comes before the window, and sees single rows");
  }
  if (!select.order_by.empty() && !select.window && select.joins.empty()) {
    log::warning("ORDER BY does nothing without a window, since a stream has no end");
  }
  if (select.window && select.window->type == sql::Window::Type::state &&
      !select.group_by.empty()) {
    log::warning("a state window ignores GROUP BY keys; use OVER (PARTITION BY …)");
  }
}

}  // namespace oort::graph
