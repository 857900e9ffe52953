#include "operators/merge.hpp"

#include <algorithm>

namespace oort::operators {

void Merge::push(size_t input, const Batch& batch) {
  const auto columns = carrier_.read(batch, input);
  cells_.resize(columns.size());
  for (const uint32_t row : batch.rows) {
    causes_.push_back(batch.cause(row));
    for (size_t index = 0; index < columns.size(); ++index) {
      const Value& cell = columns[index][row];
      cells_[index].push_back(batch.transient ? batch.pass->arena.clone(cell) : cell);
    }
  }
}

void Merge::settle(Pass& pass) {
  if (causes_.empty()) return;
  const Selection rows = expr::all_rows(causes_.size(), pass.arena);
  const auto order = pass.arena.copy(rows);
  std::ranges::stable_sort(order, {}, [&](uint32_t row) { return causes_[row]; });
  std::ranges::sort(causes_);
  std::vector<Column> columns;
  for (const auto& cells : cells_) columns.push_back(Column::of(cells.data()));
  carrier_.publish_gathered(columns, order, pass.arena);
  emit({&pass, pass.arena, rows, causes_.data()});
  causes_.clear();
  for (auto& cells : cells_) cells.clear();
}

}  // namespace oort::operators
