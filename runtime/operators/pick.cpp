#include "operators/pick.hpp"

#include <fmt/core.h>

#include "expr/access.hpp"
#include "expr/analysis.hpp"

namespace oort::operators {

using Use = expr::RecordPart::Use;

Pick::Pick(Environment& environment, const Port& from, const std::vector<sql::SelectItem>& items,
           Nulls nulls)
    : Operator(from), environment_(environment), stage_(environment, input()), nulls_(nulls) {
  mutable_shape().columns.reset();
  for (const sql::SelectItem& item : items) {
    item.expression->kind == sql::Kind::star ? add_star(item) : add_value(item);
  }
}

void Pick::add_star(const sql::SelectItem& item) {
  stage_.binder().check_source(*item.expression);
  items_.push_back({{Use::fill, nullptr, "", item.except}, item.expression});
  for (const sql::SelectItem& replacement : item.replace) add_value(replacement);
}

void Pick::add_value(const sql::SelectItem& item) {
  const sql::Expression& expression = *item.expression;
  const uint32_t flags = expr::call_flags(expression, environment_.surroundings.components);
  const bool yields_rows = (flags & OORT_FUNCTION_YIELDS_ROWS) != 0;
  const bool yields_columns = (flags & OORT_FUNCTION_YIELDS_COLUMNS) != 0;
  ExprPtr value = yields_rows || yields_columns ? stage_.binder().spreading_call(expression)
                                                : stage_.binder().value(item.expression);
  values_.push_back(std::move(value));
  const auto& slot = slots_.emplace_back(std::make_shared<expr::Slot>());
  if (item.invisible) return;
  if (yields_columns) {
    has_varying_columns_ = true;
    items_.push_back({{Use::overwrite, slot}, nullptr});
    return;
  }

  std::string name = item.alias.empty() ? expr::natural_name(expression) : item.alias;
  if (name.empty()) name = fmt::format("kuiper_field_{}", unnamed_++);
  if (std::ranges::any_of(items_, [&](const Item& other) { return other.part.name == name; })) {
    expression.place.fail(fmt::format("two columns are named {}; rename one with AS", name));
  }
  if (yields_rows) {
    if (!row_yielder_.empty()) expression.place.fail("only one item can yield rows");
    row_yielder_ = name;
  }
  items_.push_back({{use_of(item), slot, environment_.keep(name)}, nullptr});
}

Use Pick::use_of(const sql::SelectItem& item) const {
  const sql::Expression& expression = *item.expression;
  const bool is_column = expression.kind == sql::Kind::column ||
                         (expression.kind == sql::Kind::dot &&
                          std::ranges::count(shape().sources, expression.operands[0]->name) > 0);
  if (nulls_ == Nulls::all) return Use::always;
  if (nulls_ == Nulls::named && (is_column || !item.alias.empty())) return Use::always;
  return is_column && item.alias.empty() ? Use::unless_missing : Use::unless_null;
}

ExprPtr Pick::provide(const Demand& demand) {
  if (demand.what == Demand::What::column) return column(demand);
  if (demand.what == Demand::What::record) return record();
  // Later analytic functions must see this operator's rows, not an earlier one's.
  const bool stays =
      demand.what == Demand::What::analytic || demand.what == Demand::What::row_number;
  return stays ? nullptr : stage_.provide(demand);
}

ExprPtr Pick::column(const Demand& demand) {
  if (has_varying_columns_) return expr::member(record(), demand.name);
  for (const Item& item : items_) {
    if (!item.star && item.part.name == demand.name) return item.part.value;
  }
  for (const Item& item : items_) {
    if (!item.star || std::ranges::count(item.part.except, demand.name) > 0) continue;
    Demand narrowed = demand;
    if (!item.star->name.empty()) narrowed.source = item.star->name;
    if (ExprPtr found = stage_.provide(narrowed)) return found;
  }
  return expr::constant(Value());
}

ExprPtr Pick::record() {
  std::vector<expr::RecordPart> parts;
  for (const Item& item : items_) {
    parts.push_back(item.part);
    if (item.star) parts.back().value = stage_.binder().record(*item.star);
  }
  return expr::record(std::move(parts));
}

void Pick::push(size_t /*input*/, const Batch& batch) {
  if (batch.rows.empty()) return emit(batch);
  stage_.run(batch);
  const auto columns = expr::evaluate_all(values_, batch.rows, batch.arena);
  for (size_t index = 0; index < columns.size(); ++index) slots_[index]->column = columns[index];
  Batch sound = batch;
  if (drop_errors(sound, columns) && !sound.rows.empty()) emit(sound);
}

}  // namespace oort::operators
