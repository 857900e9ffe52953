// ORDER BY, and row_number(), which needs the same order.
#pragma once

#include "expr/expr.hpp"

namespace oort::expr {

struct Ordering {
  /// Puts `rows` in order, stably, with NULL last. Gives an ERROR if keys fail or cannot be
  /// compared, and otherwise a missing value.
  [[nodiscard]] Value sort(std::span<uint32_t> rows, Arena arena) const;

  Exprs keys;
  std::vector<bool> descending;
};

/// Numbers the rows at hand from 1 in each partition.
ExprPtr row_number(Exprs partition, Ordering ordering);

}  // namespace oort::expr
