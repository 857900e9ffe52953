// What passes between operators. The columns themselves are in the slots that expressions read.
#pragma once

#include <string>
#include <vector>

#include "expr/expr.hpp"

namespace oort::operators {

using expr::Selection;

struct Failure {
  uint32_t cause;
  std::string reason;
};

/// One run of a rule's graph: over one input, or just because time has passed.
///
/// Each row has a cause: the number of the input row that led to it. Results and failures are put
/// in order of cause wherever branches meet, so that their order does not depend on how the input
/// was cut into batches.
struct Pass {
  /// For a row that was held back from earlier input.
  uint32_t new_cause() { return next_cause++; }

  Arena arena;         // Lasts until the results are delivered.
  int64_t now = 0;     // Processing time, in ms.
  bool final = false;  // All input has ended.
  uint32_t next_cause = 0;
  uint64_t late_rows = 0;
  std::vector<Failure> failures{};
};

/// How rows that are on their way into windows relate to them. Panes are numbered as they open.
struct Panes {
  uint64_t first = 0;  // The rows belong to all panes from the first to the last.
  uint64_t last = 0;
  bool closes = false;    // The batch has no rows, and says that pane `first` is complete.
  bool filtered = false;  // If that pane is empty, a filter may be the reason: send nothing.
  int64_t start = 0;
  int64_t end = 0;
  std::string_view failure{};  // Why these panes can have no result.
};

struct Batch {
  [[nodiscard]] uint32_t cause(uint32_t row) const { return causes != nullptr ? causes[row] : row; }
  [[nodiscard]] Batch with(Selection others) const {
    Batch result = *this;
    result.rows = others;
    return result;
  }

  Pass* pass;
  Arena arena;
  Selection rows;
  const uint32_t* causes = nullptr;  // By row; null if each row's cause is its number.
  uint32_t window_cause = 0;         // Of a whole window, or of the closing of a pane.
  /// Its values last only until `push` returns, rather than as long as the pass.
  bool transient = false;
  Panes panes{};
};

}  // namespace oort::operators
