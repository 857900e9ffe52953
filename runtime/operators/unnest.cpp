#include "operators/unnest.hpp"

#include "expr/access.hpp"
#include "expr/record.hpp"

namespace oort::operators {

Unnest::Unnest(Environment& environment, const Port& from, const std::string& column)
    : Operator(from),
      carrier_(input_scopes()),
      array_(input().provide({Demand::What::column, "", column})) {
  using Use = expr::RecordPart::Use;
  const ExprPtr scalars = expr::row_by_row(
      [](Arena, const Value& item) { return item.is_object() ? Value() : item; }, ExprPtr(items_));
  record_ = expr::record({{Use::fill, carrier_.provide({Demand::What::record})},
                          {Use::instead, scalars, environment.keep(column)},
                          {Use::overwrite, items_}});
  if (!shape().is_collection()) mutable_shape().kind = Shape::Kind::rows;
  mutable_shape().columns.reset();
}

ExprPtr Unnest::provide(const Demand& demand) {
  if (demand.what == Demand::What::record) return record_;
  return demand.what == Demand::What::column ? expr::member(record_, demand.name)
                                             : carrier_.provide(demand);
}

void Unnest::push(size_t /*input*/, const Batch& batch) {
  if (batch.rows.empty()) return emit(batch);
  const Column arrays = array_->evaluate(batch.rows, batch.arena);
  std::vector<uint32_t> parents;
  std::vector<uint32_t> causes;
  std::vector<Value> items;
  for (const uint32_t row : batch.rows) {
    for (const Value& item :
         arrays[row].is_array() ? arrays[row].items() : std::span<const Value>()) {
      parents.push_back(row);
      causes.push_back(shape().is_collection() ? batch.window_cause : batch.cause(row));
      items.push_back(item);
    }
  }
  if (items.empty()) return;
  carrier_.publish_gathered(carrier_.read(batch), parents, batch.arena);
  items_->column = Column::of(items.data());
  Batch spread = batch.with(expr::all_rows(items.size(), batch.arena));
  spread.causes = causes.data();
  emit(spread);
}

}  // namespace oort::operators
