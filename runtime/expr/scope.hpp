// How expressions find their data.
//
// Planning works by demand. An expression asks the operator before it for a column; that operator
// answers, or asks further back and arranges to carry the answer. So a source decodes, and a window
// keeps, only what something after it reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expr/expr.hpp"
#include "sql/syntax.hpp"

namespace oort::expr {

struct Demand {
  enum class What {
    column,   // `name`
    record,   // The whole row, as an object.
    meta,     // The source's metadata, as an object.
    time,     // Event time, or else arrival time, in ms.
    emitter,  // The name of the source that the row came from.
    window_start,
    window_end,
    window_trigger,
    hit_count,
    hit_time,
    window_hit_count,
    window_hit_time,
    unserved,  // What dedup_trigger gives.
    // These are the value of `expression`, which is worked out once, at the right stage.
    alias,
    analytic,
    aggregate,
    row_number
  };

  [[nodiscard]] bool is_about_window() const {
    return what >= What::window_start && what <= What::window_trigger;
  }
  bool operator==(const Demand& other) const {
    return what == other.what && source == other.source && name == other.name &&
           expression == other.expression;
  }

  What what;
  std::string source{};  // Empty for any.
  std::string name{};
  sql::ExpressionPtr expression{};
  sql::Place place{};
};

/// What travels on an edge of the graph.
struct Shape {
  enum class Kind {
    rows,     // Each row is a result.
    bundles,  // The rows that one input row led to are a result.
    panes,    // Rows on their way into windows that are still open.
    window,   // A batch is one whole window.
    groups    // A batch is one whole window, with a row for each group.
  };

  [[nodiscard]] bool is_collection() const { return kind >= Kind::panes; }

  Kind kind = Kind::rows;
  bool joined = false;
  bool ordered = false;  // By event time, behind a watermark.
  std::vector<std::string> sources{};
  /// All the columns that there are, if that is known.
  std::optional<std::vector<std::string>> columns{};
};

class Scope {
 public:
  virtual ~Scope() = default;

  [[nodiscard]] virtual const Shape& shape() const = 0;

  /// Null if it is not to be had here.
  virtual ExprPtr provide(const Demand& demand) = 0;

  /// Works `value` out here, for every row, and provides it from now on.
  virtual ExprPtr remember(const Demand& /*demand*/, ExprPtr value) { return value; }
};

}  // namespace oort::expr
