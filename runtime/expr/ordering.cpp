#include "expr/ordering.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/key_table.hpp"
#include "oort/compare.hpp"

namespace oort::expr {
namespace {

/// Sorting needs every pair to have an order, so that is made sure of first.
Value find_fault(const Column& keys, Selection rows, Arena arena) {
  const Value* first = nullptr;
  for (const uint32_t row : rows) {
    const Value& key = keys[row];
    if (key.is_error()) return key;
    if (key.is_null()) continue;
    if (first == nullptr) first = &key;
    if (compare(*first, key) == std::partial_ordering::unordered) {
      return arena.error(
          fmt::format("cannot order {} with {}", first->type_name(), key.type_name()));
    }
  }
  return {};
}

class RowNumber final : public Expr {
 public:
  RowNumber(Exprs partition, Ordering ordering)
      : partition_(std::move(partition)), ordering_(std::move(ordering)) {}

  Column evaluate(Selection rows, Arena arena) override {
    const auto ordered = arena.copy(rows);
    Value fault = ordering_.sort(ordered, arena);
    const auto keys = evaluate_all(partition_, rows, arena);
    without_errors(rows, keys, arena, [&](uint32_t /*row*/, const Value& error) { fault = error; });
    if (fault.is_error()) return map_rows(rows, arena, [&](uint32_t /*row*/) { return fault; });

    partitions_.clear();
    const uint32_t* partition_of = partitions_.insert(keys, rows, arena);
    const auto counts = arena.filled<int64_t>(partitions_.size());
    auto* numbers = cells_for<Value>(rows, arena);
    for (const uint32_t row : ordered) numbers[row] = Value::integer(++counts[partition_of[row]]);
    return Column::of(numbers);
  }

 private:
  Exprs partition_;
  Ordering ordering_;
  KeyTable partitions_{KeyTable::Match::by_value};
};

}  // namespace

Value Ordering::sort(std::span<uint32_t> rows, Arena arena) const {
  const auto columns = evaluate_all(keys, rows, arena);
  for (const Column& column : columns) {
    if (const Value fault = find_fault(column, rows, arena); fault.is_error()) return fault;
  }
  std::ranges::stable_sort(rows, [&](uint32_t left, uint32_t right) {
    for (size_t key = 0; key < columns.size(); ++key) {
      const Value& a = columns[key][left];
      const Value& b = columns[key][right];
      if (a.is_null() != b.is_null()) return b.is_null();
      if (a.is_null()) continue;
      if (const auto order = compare(a, b); std::is_neq(order))
        return std::is_lt(order) != descending[key];
    }
    return false;
  });
  return {};
}

ExprPtr row_number(Exprs partition, Ordering ordering) {
  return std::make_shared<RowNumber>(std::move(partition), std::move(ordering));
}

}  // namespace oort::expr
