#pragma once

#include "expr/key_table.hpp"
#include "operators/row_store.hpp"
#include "operators/source.hpp"

namespace oort::operators {

/// The rows of a table, for joins to look at. It emits nothing.
class Table final : public Operator, public expr::Stateful {
 public:
  struct Options {
    std::optional<uint64_t> retain;  // The latest so many rows; by default one, or all of a file.
    /// A row replaces the one with the same value here, or removes it if its metadata has the
    /// rowkind "delete".
    std::string key;
  };

  Table(Environment& environment, Source& source, Options options);

  ExprPtr provide(const Demand& demand) override { return carrier_.provide(demand); }
  void push(size_t input, const Batch& batch) override;

  /// Points the columns at the rows, of which some are dead, and says how many there are.
  [[nodiscard]] uint32_t publish() const;
  [[nodiscard]] bool is_live(uint32_t row) const { return row >= first_live_ && !dead_[row]; }
  /// It changes whenever rows are renumbered. Until then, they are only added.
  [[nodiscard]] uint64_t generation() const { return generation_; }

  [[nodiscard]] bool is_kept() const override { return !source_.is_reloaded(); }
  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  /// Lets each row from `first` on replace the earlier one with its key.
  void replace_by_key(uint32_t first);
  void kill(uint32_t row);
  void compact();

  Source& source_;
  Options options_;
  Carrier carrier_;  // If there is a key, that is its first column.
  ExprPtr meta_;
  RowStore store_;
  std::vector<bool> dead_;
  size_t dead_count_ = 0;
  uint32_t first_live_ = 0;
  uint64_t generation_ = 0;
  expr::KeyTable keys_{expr::KeyTable::Match::by_value};
  std::vector<uint32_t> row_of_key_;
};

}  // namespace oort::operators
