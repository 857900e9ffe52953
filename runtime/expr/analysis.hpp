// Questions that the planner asks about an expression before binding it.
#pragma once

#include <functional>
#include <string>

#include "base/component.hpp"
#include "sql/syntax.hpp"

namespace oort::expr {

/// The first call in the expression for which `wanted` holds, or null. Aliases are looked through.
const sql::Expression* find_call(const sql::Expression& expression,
                                 const std::function<bool(const sql::Expression&)>& wanted);

const sql::Expression* find_aggregate(const sql::Expression& expression,
                                      host::Components& components);

/// Whether it cannot be worked out until its window has closed.
bool needs_whole_window(const sql::Expression& expression, host::Components& components);

/// The flags of the plugin function that this calls, or 0 if it is no such call.
uint32_t call_flags(const sql::Expression& expression, host::Components& components);

/// The name that it has as a select item without AS. Empty if it must be numbered.
std::string natural_name(const sql::Expression& expression);

/// Throws, showing how the function is called.
void check_argument_count(const sql::Expression& call, uint32_t least, uint32_t most,
                          std::string_view parameters);

}  // namespace oort::expr
