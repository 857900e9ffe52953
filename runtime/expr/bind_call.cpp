// The part of the Binder that deals with calls.
#include <fmt/core.h>

#include "expr/analysis.hpp"
#include "expr/binder.hpp"
#include "expr/intrinsics.hpp"

namespace oort::expr {
namespace {

constexpr uint32_t spreading = OORT_FUNCTION_YIELDS_ROWS | OORT_FUNCTION_YIELDS_COLUMNS;

/// Runs `body`, and shows the call's place with the Error that it may throw.
template <class Body>
auto at_call(const sql::Expression& call, Body body) {
  try {
    return body();
  } catch (const Error& error) {
    call.place.fail(fmt::format("{}: {}", call.name, error.what()));
  }
}

host::Component function_of(const sql::Expression& call, const Environment& environment) {
  host::Components& components = environment.surroundings.components;
  auto function = components.find(host::Role::function, call.name);
  if (!function) {
    const std::string hint = suggest_intrinsic(call.name);
    call.place.fail(hint.empty() ? components.explain_absence(host::Role::function, call.name)
                                 : fmt::format("there is no function {}{}", call.name, hint));
  }
  return *std::move(function);
}

}  // namespace

ExprPtr Binder::call(const sql::ExpressionPtr& expression) {
  const sql::Expression& call = *expression;
  if (call.name == "row_number") return staged(Demand::What::row_number, expression);
  if (ExprPtr intrinsic = bind_intrinsic(*this, call)) return intrinsic;

  const host::Component function = function_of(call, environment_);
  const uint32_t flags = signature_of(function).flags;
  if ((flags & spreading) != 0) call.place.fail(call.name + " must stand alone in the select list");
  if (is_aggregate(function)) return staged(Demand::What::aggregate, expression);
  if ((flags & OORT_FUNCTION_ANALYTIC) != 0) return staged(Demand::What::analytic, expression);

  const CallSite site = call_site(call);
  const size_t stateful = environment_.stateful.size();
  const ExprPtr bound = at_call(call, [&] { return scalar_call(site, environment_); });
  const bool pure = flags == 0 && environment_.stateful.size() == stateful;
  return pure ? folded(bound, site.arguments) : bound;
}

ExprPtr Binder::spreading_call(const sql::Expression& call) {
  const CallSite site = call_site(call);
  return at_call(call, [&] { return scalar_call(site, environment_); });
}

AggregateSite Binder::aggregate_site(const sql::Expression& call) {
  for (const sql::ExpressionPtr& operand : call.operands) {
    if (const auto* inner = find_aggregate(*operand, environment_.surroundings.components)) {
      inner->place.fail("an aggregate cannot be inside another");
    }
  }
  AggregateSite site{call_site(call), call.distinct};
  at_call(call, [&] { return site.instantiate(environment_); });
  return site;
}

ExprPtr Binder::work_out(const Demand& demand) {
  const sql::Expression& expression = *demand.expression;
  if (demand.what == Demand::What::alias) return value(expression.operands[0]);
  if (demand.what == Demand::What::aggregate) {
    return ungrouped_aggregate(aggregate_site(expression), scope_.shape().is_collection(),
                               environment_);
  }
  const sql::Over over = expression.over.value_or(sql::Over());
  const Exprs partition = values(over.partition);
  if (demand.what == Demand::What::row_number) {
    check_argument_count(expression, 0, 0, "");
    if (over.when) over.when->place.fail("row_number takes no WHEN");
    return scope_.shape().is_collection() ? row_number(partition, ordering(over.order))
                                          : constant(Value::integer(1));
  }
  if (!over.order.empty()) expression.place.fail(expression.name + " takes no ORDER BY");
  const CallSite site = call_site(expression);
  const ExprPtr when = over.when ? condition(over.when) : nullptr;
  return at_call(expression, [&] { return analytic_call(site, partition, when, environment_); });
}

CallSite Binder::call_site(const sql::Expression& call) {
  CallSite site{function_of(call, environment_)};
  const oort_signature& signature = signature_of(site.function);
  if (call.over && (signature.flags & OORT_FUNCTION_ANALYTIC) == 0) {
    call.place.fail(call.name + " takes no OVER");
  }
  if (call.distinct && !is_aggregate(site.function))
    call.place.fail("only aggregates take DISTINCT");

  // A function whose last parameter is "*" is given the row without asking.
  std::string_view parameters = signature.parameters;
  const uint32_t unasked =
      parameters.ends_with(", *") && signature.max_arguments != OORT_ANY_NUMBER ? 1 : 0;
  parameters.remove_suffix(size_t{3} * unasked);
  check_argument_count(call, signature.min_arguments - unasked, signature.max_arguments - unasked,
                       parameters);

  sql::Expressions operands = call.operands;
  if (unasked != 0) operands.push_back(sql::make({.kind = sql::Kind::star, .place = call.place}));
  for (const sql::ExpressionPtr& operand : operands) {
    const bool is_star = operand->kind == sql::Kind::star;
    // Counting rows needs none of their columns.
    const bool counts_rows =
        is_star && !call.distinct && site.function->name == std::string_view("count");
    site.arguments.push_back(counts_rows ? constant(Value::boolean(true))
                             : is_star   ? record(*operand)
                                         : value(operand));
    site.argument_names.push_back(is_star ? "*" : natural_name(*operand));
  }
  return site;
}

}  // namespace oort::expr
