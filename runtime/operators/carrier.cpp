#include "operators/carrier.hpp"

#include <algorithm>

namespace oort::operators {

ExprPtr Carrier::provide(const Demand& demand) {
  if (demand.is_about_window()) return inputs_[0]->provide(demand);  // The same for every row.
  if (const auto known = std::ranges::find(demands_, demand); known != demands_.end()) {
    return slots_[known - demands_.begin()];
  }
  Exprs found;
  for (expr::Scope* input : inputs_) found.push_back(input->provide(demand));
  if (std::ranges::count(found, nullptr) == std::ssize(found)) return nullptr;
  for (size_t input = 0; input < found.size(); ++input) {
    values_[input].push_back(found[input] ? found[input] : expr::constant(Value()));
  }
  demands_.push_back(demand);
  return slots_.emplace_back(std::make_shared<expr::Slot>());
}

void Carrier::publish_missing() const {
  static constexpr Value missing;
  for (const auto& slot : slots_) slot->column = Column::constant(&missing);
}

void Carrier::publish_gathered(std::span<const Column> columns, std::span<const uint32_t> rows,
                               Arena arena) const {
  for (size_t index = 0; index < columns.size(); ++index) {
    const auto cells = arena.allocate<Value>(rows.size());
    std::ranges::transform(rows, cells.begin(), [&](uint32_t row) { return columns[index][row]; });
    publish(index, Column::of(cells.data()));
  }
}

}  // namespace oort::operators
