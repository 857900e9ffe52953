// Reaching into objects and arrays.
#pragma once

#include <string>

#include "expr/expr.hpp"

namespace oort::expr {

/// Missing if there is no such key, or no object.
ExprPtr member(const ExprPtr& object, std::string key);
ExprPtr element(const ExprPtr& array, const ExprPtr& index);
ExprPtr slice(const ExprPtr& array, const ExprPtr& from, const ExprPtr& to);

}  // namespace oort::expr
