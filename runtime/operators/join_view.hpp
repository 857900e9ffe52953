#pragma once

#include "operators/table.hpp"

namespace oort::operators {

/// One of the things that a join combines: a stream's share of a window, or a table.
struct JoinSide {
  std::string name;
  Operator* rows_from;
  Table* table;         // Null for a stream.
  Selection rows = {};  // Those at hand. A table's are not listed: they may be many.
};

/// Combinations of rows, by side: tuples[side][n] is that side's row in the nth, or `no_row`.
using Tuples = std::vector<std::vector<uint32_t>>;
inline constexpr uint32_t no_row = UINT32_MAX;

/// The scope of expressions on combined rows, from the first `side_count` sides.
class JoinView final : public expr::Scope {
 public:
  JoinView(const Shape& shape, std::span<const JoinSide> sides) : shape_(shape), sides_(sides) {}

  [[nodiscard]] const Shape& shape() const override { return shape_; }
  ExprPtr provide(const Demand& demand) override;

  /// Whether anything that was bound here reads a side from `first` to before `end`.
  [[nodiscard]] bool reads_sides(size_t first, size_t end) const;

  /// Makes the tuples its rows, from 0. Only the sides that it reads need be filled in.
  void fill(const Tuples& tuples, Arena arena) const;

 private:
  struct Gathered {
    size_t side;
    ExprPtr value;
    std::shared_ptr<expr::Slot> slot;
  };

  ExprPtr gather(size_t side, const Demand& demand);
  ExprPtr from_any_side(const Demand& demand);

  const Shape& shape_;
  std::span<const JoinSide> sides_;
  std::vector<Gathered> gathered_;
};

}  // namespace oort::operators
