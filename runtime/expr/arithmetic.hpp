#pragma once

#include "expr/expr.hpp"
#include "sql/syntax.hpp"

namespace oort::expr {

/// One of + - * / % & | ^.
ExprPtr arithmetic(sql::Kind kind, const ExprPtr& left, const ExprPtr& right);

}  // namespace oort::expr
