#pragma once

#include "base/component.hpp"
#include "sql/syntax.hpp"

namespace oort::graph {

/// Makes each use of an alias, in later items and in the other clauses, share one alias node with
/// the item that defines it. Inside its own item, the name still means the column.
sql::Select resolve_aliases(sql::Select select, host::Components& components);

}  // namespace oort::graph
