#include "operators/stage.hpp"

#include "expr/analysis.hpp"

namespace oort::operators {

ExprPtr Stage::provide(const Demand& demand) {
  if (!demand.expression) return input_.provide(demand);
  for (const Worked& each : worked_) {
    if (each.demand == demand) return each.slot;
  }
  if (demand.what != home_of_) return input_.provide(demand);
  // One such as lag(avg(x)) has to wait until there is an average.
  if (demand.what == Demand::What::analytic &&
      expr::needs_whole_window(*demand.expression, environment_.surroundings.components)) {
    return nullptr;
  }
  return remember(demand, binder().work_out(demand));
}

ExprPtr Stage::remember(const Demand& demand, ExprPtr value) {
  if (value->constant() != nullptr) return value;
  return worked_.emplace_back(Worked{demand, std::move(value), std::make_shared<expr::Slot>()})
      .slot;
}

}  // namespace oort::operators
