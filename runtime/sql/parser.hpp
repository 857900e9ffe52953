// Text to syntax tree. Each of these throws an Error that shows the place of the mistake.
#pragma once

#include <string_view>
#include <vector>

#include "sql/syntax.hpp"

namespace oort::sql {

/// One or more statements, with semicolons between.
std::vector<Statement> parse_script(std::string_view text);

Select parse_select(std::string_view text);
CreateStream parse_create(std::string_view text);

// The pieces that graph nodes are written in.
ExpressionPtr parse_expression(std::string_view text);
SelectItem parse_select_item(std::string_view text);

/// How many ms one "dd", "hh", "mi", "ss" or "ms" is. 0 for anything else.
int64_t unit_milliseconds(std::string_view unit);

/// Throws unless the window's sizes fit its type.
void check_window(const Window& window);

}  // namespace oort::sql
