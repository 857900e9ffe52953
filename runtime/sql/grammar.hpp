// The productions that the parser's files share.
#pragma once

#include "sql/cursor.hpp"
#include "sql/syntax.hpp"

namespace oort::sql::grammar {

ExpressionPtr expression(Cursor& in);
SortKey sort_key(Cursor& in);
/// What follows the keyword OVER.
Over over(Cursor& in);

SelectItem select_item(Cursor& in);
Select select(Cursor& in);
/// If a window begins here.
std::optional<Window> window(Cursor& in);

CreateStream create(Cursor& in);

}  // namespace oort::sql::grammar
