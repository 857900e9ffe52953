#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/component.hpp"
#include "expr/expr.hpp"

namespace oort::expr {

/// What all the expressions and operators of one rule share.
struct Environment {
  Environment(const host::Surroundings& around, const std::string& id, int64_t start_time)
      : surroundings(around), context(around, "rule " + id), rule(id), started(start_time) {
    context.with_properties({{"rule", id}});
  }

  /// A copy that lasts as long as any result of the rule.
  [[nodiscard]] Value keep(const Value& value) const { return constants->get().clone(value); }
  [[nodiscard]] std::string_view keep(std::string_view text) const {
    return constants->get().copy(text);
  }

  const host::Surroundings& surroundings;
  host::Context context;
  std::string rule;
  int64_t started;
  std::shared_ptr<OwnedArena> constants = std::make_shared<OwnedArena>(128);

  // These are gathered while the rule is planned.
  std::vector<Stateful*> stateful;
  bool may_block = false;
  size_t expression_count = 0;
};

}  // namespace oort::expr
