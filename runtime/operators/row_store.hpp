#pragma once

#include "operators/carrier.hpp"

namespace oort::operators {

/// Rows that outlast their batch: a copy of some columns, and of all that their cells point to.
class RowStore {
 public:
  [[nodiscard]] uint32_t size() const { return size_; }

  /// Every call gives the same number of columns.
  void append(std::span<const Column> columns, Selection rows);

  /// Valid until the store changes. It must not be empty.
  [[nodiscard]] std::span<const Column> columns(Arena arena) const;
  void publish(const Carrier& carrier) const;

  /// Keeps these rows alone, in this order, and frees the others' memory.
  void keep(std::span<const uint32_t> rows);
  void clear();

  void save(Packer& out) const;
  void restore(Unpacker& in);

 private:
  std::vector<std::vector<Value>> cells_;  // By column.
  std::unique_ptr<OwnedArena> memory_ = std::make_unique<OwnedArena>(128);
  uint32_t size_ = 0;
};

}  // namespace oort::operators
