#pragma once

#include <cstddef>

namespace oort::sql {

inline constexpr size_t max_statement_bytes = size_t{1} << 20U;
/// Of parentheses, calls and subqueries, and of a chain of arithmetic.
inline constexpr int max_depth = 250;

}  // namespace oort::sql
