#pragma once

#include "base/component.hpp"
#include "sql/syntax.hpp"

namespace oort::graph {

/// Throws at what a clause may not hold, and logs a clause that will have no effect. Aliases have
/// been resolved.
void check_clauses(const sql::Select& select, host::Components& components);

}  // namespace oort::graph
