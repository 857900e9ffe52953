// The functions that need the rule itself, and so cannot be plugins.
#pragma once

#include <span>
#include <string>

#include "expr/binder.hpp"

namespace oort::expr {

struct Intrinsic {
  const char* name;
  oort_signature signature;
  const char* description;
  /// Null for those that the planner places itself.
  ExprPtr (*bind)(Binder& binder, const sql::Expression& call);
};

std::span<const Intrinsic> intrinsics();

/// Null if the call is to none of them.
ExprPtr bind_intrinsic(Binder& binder, const sql::Expression& call);

/// As `suggestion`, among their names.
std::string suggest_intrinsic(std::string_view name);

}  // namespace oort::expr
