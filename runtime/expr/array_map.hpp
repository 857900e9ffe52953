#pragma once

#include "expr/binder.hpp"

namespace oort::expr {

/// array_map(name, array), which calls another function, as a plugin cannot.
ExprPtr array_map(Binder& binder, const sql::Expression& call);

}  // namespace oort::expr
