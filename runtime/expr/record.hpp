// Putting columns together into the object that a sink or `*` sees.
#pragma once

#include <string>
#include <vector>

#include "expr/expr.hpp"

namespace oort::expr {

struct RecordPart {
  enum class Use {
    unless_null,     // A member, left out if it is NULL.
    unless_missing,  // A member, left out if it is missing.
    always,          // A member, which is null if it is missing.
    instead,         // A member that, even when missing, replaces what an object brought.
    fill,            // An object, whose members are added where the row lacks them.
    overwrite        // An object, whose members replace the row's.
  };

  [[nodiscard]] bool spreads() const { return use >= Use::fill; }

  Use use;
  ExprPtr value;
  std::string_view name{};  // It must outlive the rows that are made.
  std::vector<std::string> except{};
};

/// Members must have distinct names; each that is not left out replaces what an object brought.
ExprPtr record(std::vector<RecordPart> parts);

}  // namespace oort::expr
