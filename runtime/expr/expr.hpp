// Expressions, compiled to run on a batch at a time.
//
// A failure is a value of type ERROR, which passes through whatever uses it. So evaluating never
// throws, and a failure in a branch that is not taken harms nothing.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "oort/arena.hpp"
#include "oort/pack.hpp"

namespace oort::expr {

/// Row numbers, in ascending order.
using Selection = std::span<const uint32_t>;

class Expr {
 public:
  virtual ~Expr() = default;

  /// `rows` is not empty. Only those cells of the result may be read.
  virtual Column evaluate(Selection rows, Arena arena) = 0;

  /// Its value, if that is known when the rule is planned.
  [[nodiscard]] virtual const Value* constant() const { return nullptr; }
};

using ExprPtr = std::shared_ptr<Expr>;
using Exprs = std::vector<ExprPtr>;

/// A column that an operator fills in before it passes a batch on.
class Slot final : public Expr {
 public:
  Column evaluate(Selection /*rows*/, Arena /*arena*/) override { return column; }

  Column column;
};

/// Something that a checkpoint holds.
class Stateful {
 public:
  virtual ~Stateful() = default;
  /// False if it turns out to have nothing that needs saving.
  [[nodiscard]] virtual bool is_kept() const { return true; }
  virtual void save(Packer& out) const = 0;
  virtual void restore(Unpacker& in) = 0;
};

/// What `value` points to must outlive the result.
ExprPtr constant(const Value& value);

/// Room to be indexed by any of `rows`. Only their span is allocated, so that a few rows late in a
/// large batch cost as little as a small batch.
template <class T>
T* cells_for(Selection rows, Arena arena) {
  return arena.allocate<T>(rows.back() - rows.front() + 1).data() - rows.front();
}

/// The column of `compute(row)`.
template <class Compute>
Column map_rows(Selection rows, Arena arena, Compute compute) {
  auto* cells = cells_for<Value>(rows, arena);
  for (const uint32_t row : rows) cells[row] = compute(row);
  return Column::of(cells);
}

/// The rows for which `keep(row)` holds.
template <class Keep>
Selection narrow(Selection rows, Arena arena, Keep keep) {
  const auto kept = arena.allocate<uint32_t>(rows.size());
  size_t count = 0;
  for (const uint32_t row : rows) {
    kept[count] = row;
    count += keep(row) ? 1 : 0;
  }
  return kept.first(count);
}

/// The rows at which no column has an ERROR. `on_error(row, error)` hears of each of the others.
template <class OnError>
Selection without_errors(Selection rows, std::span<const Column> columns, Arena arena,
                         OnError on_error) {
  for (const Column& column : columns) {
    if (std::ranges::none_of(rows, [&](uint32_t row) { return column[row].is_error(); })) continue;
    rows = narrow(rows, arena, [&](uint32_t row) {
      if (column[row].is_error()) on_error(row, column[row]);
      return !column[row].is_error();
    });
  }
  return rows;
}

/// The rows from 0 up to `count`.
Selection all_rows(size_t count, Arena arena);

std::span<Column> evaluate_all(const Exprs& exprs, Selection rows, Arena arena);

/// An expression that applies `compute(arena, operands...)` to each row whose operands have no
/// ERROR.
template <class Compute, class... Operand>
ExprPtr row_by_row(Compute compute, Operand... operands) {
  struct RowByRow final : Expr {
    explicit RowByRow(Compute body, Operand... each)
        : compute(std::move(body)), operands{each...} {}

    Column evaluate(Selection rows, Arena arena) override {
      const auto run = [&](auto... columns) {
        return map_rows(rows, arena, [&](uint32_t row) -> Value {
          if ((columns[row].is_error() || ...)) [[unlikely]] {
            const std::array cells{columns[row]...};
            return *std::ranges::find_if(cells, &Value::is_error);
          }
          return compute(arena, columns[row]...);
        });
      };
      // Braces evaluate left to right, which matters to functions that have effects.
      const auto columns = [&](auto&... each) {
        return std::array{each->evaluate(rows, arena)...};
      };
      return std::apply(run, std::apply(columns, operands));
    }

    Compute compute;
    std::array<ExprPtr, sizeof...(Operand)> operands;
  };
  return std::make_shared<RowByRow>(std::move(compute), std::move(operands)...);
}

}  // namespace oort::expr
