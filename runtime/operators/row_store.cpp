#include "operators/row_store.hpp"

namespace oort::operators {

void RowStore::append(std::span<const Column> columns, Selection rows) {
  cells_.resize(columns.size());
  const Arena arena = *memory_;
  for (size_t index = 0; index < columns.size(); ++index) {
    cells_[index].resize(size_ + rows.size());
    std::ranges::transform(rows, cells_[index].begin() + size_, [&](uint32_t row) {
      const Value& cell = columns[index][row];
      return cell.type < OORT_STRING ? cell : arena.clone(cell);
    });
  }
  size_ += static_cast<uint32_t>(rows.size());
}

std::span<const Column> RowStore::columns(Arena arena) const {
  const auto result = arena.allocate<Column>(cells_.size());
  std::ranges::transform(cells_, result.begin(),
                         [](const auto& cells) { return Column::of(cells.data()); });
  return result;
}

void RowStore::publish(const Carrier& carrier) const {
  for (size_t index = 0; index < cells_.size(); ++index)
    carrier.publish(index, Column::of(cells_[index].data()));
}

void RowStore::keep(std::span<const uint32_t> rows) {
  OwnedArena scratch;
  RowStore kept;
  kept.append(columns(scratch), rows);
  *this = std::move(kept);
}

void RowStore::clear() {
  for (auto& cells : cells_) cells.clear();
  memory_->reset();
  size_ = 0;
}

void RowStore::save(Packer& out) const {
  out.count(size_);
  out.count(cells_.size());
  for (const auto& cells : cells_) {
    for (const Value& cell : cells) out.value(cell);
  }
}

void RowStore::restore(Unpacker& in) {
  size_ = static_cast<uint32_t>(in.count());
  cells_.resize(in.count());
  for (auto& cells : cells_) {
    cells.resize(size_);
    for (Value& cell : cells) cell = memory_->get().clone(in.value());
  }
}

}  // namespace oort::operators
