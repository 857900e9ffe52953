// Three-valued logic, in which NULL is unknown. Each operand is evaluated only for the rows that
// the earlier ones left open.
#pragma once

#include "base/time_zone.hpp"
#include "expr/expr.hpp"

namespace oort::expr {

ExprPtr all_of(Exprs conditions);
ExprPtr any_of(Exprs conditions);
ExprPtr logical_not(const ExprPtr& condition);

/// Makes anything but a boolean or NULL an ERROR.
ExprPtr as_condition(const ExprPtr& operand);
/// How a condition is written out, or passed to what is no logical operator.
ExprPtr unknown_as_false(const ExprPtr& condition);

/// CASE. `branches` are pairs of WHEN and THEN, and last the ELSE. `subject` may be null.
ExprPtr choice(ExprPtr subject, Exprs branches, const TimeZone& zone);

}  // namespace oort::expr
