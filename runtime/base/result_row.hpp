#pragma once

#include "oort/value.hpp"

namespace oort {

/// A row on its way to a sink. A rule's output is a series of results: one row, or a window's.
struct ResultRow {
  Value row;  // An object; or missing, which stands for a result without rows.
  bool ends_result = true;
};

}  // namespace oort
