#include "operators/join_view.hpp"

#include <fmt/core.h>

#include "expr/record.hpp"

namespace oort::operators {
namespace {

/// Whether the expression has a column such as `source.x`.
bool mentions(const sql::Expression& expression, const std::string& source) {
  bool found = expression.kind == sql::Kind::dot && expression.operands[0]->name == source;
  if (expression.kind == sql::Kind::alias) return false;
  for_each_part(expression,
                [&](const sql::ExpressionPtr& part) { found = found || mentions(*part, source); });
  return found;
}

}  // namespace

ExprPtr JoinView::provide(const Demand& demand) {
  if (demand.is_about_window()) return sides_[0].rows_from->provide(demand);
  if (demand.what == Demand::What::analytic) {
    // It was worked out before the join, on the rows of the stream that it names.
    const auto named = std::ranges::find_if(
        sides_, [&](const JoinSide& side) { return mentions(*demand.expression, side.name); });
    return gather(named == sides_.end() ? 0 : named - sides_.begin(), demand);
  }
  if (demand.what > Demand::What::emitter) return nullptr;
  if (demand.source.empty()) return from_any_side(demand);
  const auto side = std::ranges::find(sides_, demand.source, &JoinSide::name);
  return side == sides_.end() ? nullptr : gather(side - sides_.begin(), demand);
}

ExprPtr JoinView::gather(size_t side, const Demand& demand) {
  ExprPtr value = sides_[side].rows_from->provide(demand);
  if (!value) return nullptr;
  return gathered_.emplace_back(Gathered{side, std::move(value), std::make_shared<expr::Slot>()})
      .slot;
}

/// The leftmost side wins.
ExprPtr JoinView::from_any_side(const Demand& demand) {
  Exprs found;
  for (size_t side = 0; side < sides_.size(); ++side) {
    Demand narrowed = demand;
    narrowed.source = sides_[side].name;
    if (ExprPtr value = gather(side, narrowed)) found.push_back(std::move(value));
  }
  if (found.empty()) return nullptr;
  if (demand.what == Demand::What::record) {
    std::vector<expr::RecordPart> parts;
    for (const ExprPtr& value : found) parts.push_back({expr::RecordPart::Use::fill, value});
    return expr::record(std::move(parts));
  }
  if (demand.what == Demand::What::column && found.size() > 1 && shape_.columns) {
    demand.place.fail(fmt::format("more than one side has a column {0}; write it as {1}.{0}",
                                  demand.name, sides_[0].name));
  }
  ExprPtr first = found[0];
  for (const ExprPtr& next : std::span(found).subspan(1)) {
    first = expr::row_by_row(
        [](Arena, const Value& left, const Value& right) {
          return left.is_null() && !right.is_missing() ? right : left;
        },
        first, next);
  }
  return first;
}

bool JoinView::reads_sides(size_t first, size_t end) const {
  return std::ranges::any_of(
      gathered_, [&](const Gathered& each) { return each.side >= first && each.side < end; });
}

void JoinView::fill(const Tuples& tuples, Arena arena) const {
  for (const Gathered& each : gathered_) {
    const JoinSide& side = sides_[each.side];
    const std::vector<uint32_t>& rows = tuples[each.side];
    // A table's columns are slots, which need no rows to be named.
    const Column column = side.table != nullptr || !side.rows.empty()
                              ? each.value->evaluate(side.rows, arena)
                              : Column();
    const auto cells = arena.allocate<Value>(rows.size());
    std::ranges::transform(rows, cells.begin(),
                           [&](uint32_t row) { return row == no_row ? Value() : column[row]; });
    each.slot->column = Column::of(cells.data());
  }
}

}  // namespace oort::operators
