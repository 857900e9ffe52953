#include "expr/expr.hpp"

#include <numeric>

namespace oort::expr {
namespace {

class Constant final : public Expr {
 public:
  explicit Constant(const Value& value) : value_(value) {}

  Column evaluate(Selection /*rows*/, Arena /*arena*/) override {
    return Column::constant(&value_);
  }
  [[nodiscard]] const Value* constant() const override { return &value_; }

 private:
  Value value_;
};

}  // namespace

ExprPtr constant(const Value& value) { return std::make_shared<Constant>(value); }

Selection all_rows(size_t count, Arena arena) {
  const auto rows = arena.allocate<uint32_t>(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::span<Column> evaluate_all(const Exprs& exprs, Selection rows, Arena arena) {
  const auto columns = arena.allocate<Column>(exprs.size());
  for (size_t index = 0; index < exprs.size(); ++index) {
    columns[index] = exprs[index]->evaluate(rows, arena);
  }
  return columns;
}

}  // namespace oort::expr
