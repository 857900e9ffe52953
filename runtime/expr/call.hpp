// Calls into function plugins.
#pragma once

#include <memory>
#include <string>

#include "expr/environment.hpp"
#include "oort/abi/function.h"

namespace oort::expr {

/// A function, and the arguments that a rule gives it.
struct CallSite {
  /// A new instance. Throws if it refuses the arguments.
  [[nodiscard]] std::unique_ptr<host::Instance> instantiate(const Environment& environment) const;
  /// Puts the function's name before the reason of an ERROR.
  [[nodiscard]] Value blame(const Value& error, Arena arena) const;

  host::Component function;
  Exprs arguments{};
  std::vector<std::string> argument_names{};
};

const oort_signature& signature_of(const host::Component& function);
bool is_aggregate(const host::Component& function);

ExprPtr scalar_call(CallSite site, Environment& environment);

/// `when` may be null.
ExprPtr analytic_call(CallSite site, const Exprs& partition, ExprPtr when,
                      Environment& environment);

}  // namespace oort::expr
