#pragma once

#include <string>

#include "base/time_zone.hpp"
#include "expr/expr.hpp"
#include "sql/syntax.hpp"

namespace oort::expr {

/// How a stream with a schema treats what arrives.
struct Validation {
  const TimeZone* zone = nullptr;
  bool strict = false;
  std::string timestamp_format;
};

/// The field as its declared type, or an ERROR that names it. `column` must outlive the result.
ExprPtr conversion(const ExprPtr& field, const sql::ColumnDefinition& column,
                   Validation validation);

}  // namespace oort::expr
