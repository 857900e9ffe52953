// Conditions that compare. Each gives a boolean; NULL for unknown; or an ERROR for types that
// cannot be compared. A time compares with epoch ms and with text, read in `zone`.
#pragma once

#include "base/time_zone.hpp"
#include "expr/expr.hpp"
#include "sql/syntax.hpp"

namespace oort::expr {

/// One of = != < <= > >=.
ExprPtr comparison(sql::Kind kind, const ExprPtr& left, const ExprPtr& right, const TimeZone& zone);

/// `=` on two values that are no ERROR.
Value equals(const Value& left, const Value& right, const TimeZone& zone, Arena arena);

ExprPtr between(const ExprPtr& subject, const ExprPtr& low, const ExprPtr& high,
                const TimeZone& zone);
/// The first operand is the subject.
ExprPtr in_list(Exprs operands, const TimeZone& zone);
ExprPtr in_array(const ExprPtr& subject, const ExprPtr& array, const TimeZone& zone);
ExprPtr like(const ExprPtr& subject, const ExprPtr& pattern);

}  // namespace oort::expr
