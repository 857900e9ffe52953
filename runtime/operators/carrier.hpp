#pragma once

#include "operators/operator.hpp"

namespace oort::operators {

/// For an operator that moves rows: the columns that later operators have asked for, each as an
/// expression on every input, and as a slot on the output.
class Carrier {
 public:
  explicit Carrier(std::vector<expr::Scope*> inputs)
      : inputs_(std::move(inputs)), values_(inputs_.size()) {}

  /// Null if no input has it. It is missing in the rows of those that do not.
  ExprPtr provide(const Demand& demand);

  [[nodiscard]] size_t width() const { return slots_.size(); }

  /// The carried columns of a batch that has rows.
  [[nodiscard]] std::span<const Column> read(const Batch& batch, size_t input = 0) const {
    return expr::evaluate_all(values_[input], batch.rows, batch.arena);
  }

  void publish(size_t index, Column column) const { slots_[index]->column = column; }
  void publish_missing() const;

  /// Publishes the cells of `columns` at `rows`, as rows 0, 1 and so on.
  void publish_gathered(std::span<const Column> columns, std::span<const uint32_t> rows,
                        Arena arena) const;

 private:
  std::vector<expr::Scope*> inputs_;
  std::vector<Exprs> values_;
  std::vector<Demand> demands_;
  std::vector<std::shared_ptr<expr::Slot>> slots_;
};

}  // namespace oort::operators
