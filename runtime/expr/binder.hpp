// Syntax tree to Expr. Each of these throws an Error that shows the place of a mistake.
#pragma once

#include "expr/aggregate.hpp"
#include "expr/environment.hpp"
#include "expr/ordering.hpp"
#include "expr/scope.hpp"

namespace oort::expr {

class Binder {
 public:
  Binder(Environment& environment, Scope& scope) : environment_(environment), scope_(scope) {}

  ExprPtr value(const sql::ExpressionPtr& expression);
  Exprs values(std::span<const sql::ExpressionPtr> expressions);
  /// Gives a boolean, NULL for unknown, or an ERROR.
  ExprPtr condition(const sql::ExpressionPtr& expression);
  Ordering ordering(std::span<const sql::SortKey> keys);

  /// The whole row that a star stands for.
  ExprPtr record(const sql::Expression& star);
  void check_source(const sql::Expression& star) const;
  /// A call that stands alone as a select item, and so may yield rows or columns.
  ExprPtr spreading_call(const sql::Expression& call);
  AggregateSite aggregate_site(const sql::Expression& call);
  /// Works out an alias, or an analytic, aggregate or row_number call, from this scope's rows.
  ExprPtr work_out(const Demand& demand);

  /// What the scope has for `demand`. Throws `absence` at its place if there is nothing.
  ExprPtr require(const Demand& demand, std::string_view absence);

  [[nodiscard]] Environment& environment() const { return environment_; }
  [[nodiscard]] Scope& scope() const { return scope_; }

 private:
  ExprPtr bind(const sql::ExpressionPtr& expression);
  ExprPtr operation(const sql::Expression& expression, Exprs operands);
  Exprs operands(const sql::Expression& expression);
  ExprPtr column(const std::string& source, const sql::Expression& expression);

  ExprPtr staged(Demand::What what, const sql::ExpressionPtr& expression);
  ExprPtr call(const sql::ExpressionPtr& expression);
  CallSite call_site(const sql::Expression& call);
  ExprPtr folded(ExprPtr expr, const Exprs& inputs);

  Environment& environment_;
  Scope& scope_;
};

}  // namespace oort::expr
