#include "operators/transform.hpp"

#include "expr/access.hpp"

namespace oort::operators {

Transform::Transform(Environment& environment, const Port& from, const std::string& type,
                     const Properties& properties)
    : Operator(from),
      instance_(environment.surroundings.components.require(host::Role::graph_node, type),
                environment.context, properties),
      calls_(*instance_.component().table<oort_operator>(OORT_OPERATOR_1)),
      carrier_(input_scopes()),
      input_record_(input().provide({Demand::What::record})),
      input_meta_(input().provide({Demand::What::meta})) {
  if (!input_meta_) input_meta_ = expr::constant(Value());
  if (instance_.has_state()) environment.stateful.push_back(this);
  if ((calls_.flags & OORT_OPERATOR_SLOW) != 0) environment.may_block = true;
  if (shape().is_collection()) mutable_shape().kind = Shape::Kind::window;
  mutable_shape().columns.reset();
}

ExprPtr Transform::provide(const Demand& demand) {
  if (demand.what == Demand::What::record) return records_;
  if (demand.what == Demand::What::column) return expr::member(records_, demand.name);
  return demand.expression ? nullptr : carrier_.provide(demand);
}

void Transform::push(size_t /*input*/, const Batch& batch) {
  if (batch.rows.empty()) return emit(batch);
  const Arena arena = batch.arena;
  const auto gather = [&](const ExprPtr& value) {
    const Column column = value->evaluate(batch.rows, arena);
    const auto cells = arena.allocate<Value>(batch.rows.size());
    std::ranges::transform(batch.rows, cells.begin(), [&](uint32_t row) { return column[row]; });
    return cells;
  };
  const bool whole = shape().is_collection();
  const Value rows = Value::array(gather(input_record_));
  const auto results = arena.filled<Value>(whole ? 1 : batch.rows.size());
  const oort_transform call{whole ? &rows : rows.as.items, gather(input_meta_).data(),
                            results.size(), results.data(), arena.abi()};
  calls_.transform(instance_.self(), &call);

  std::vector<uint32_t> parents;
  std::vector<uint32_t> causes;
  std::vector<Value> records;
  for (size_t index = 0; index < results.size(); ++index) {
    const Value& result = results[index];
    const uint32_t cause = whole ? batch.window_cause : batch.cause(batch.rows[index]);
    const auto made =
        result.is_array() ? result.items() : std::span(&result, result.is_null() ? 0 : 1);
    if (!std::ranges::all_of(made, &Value::is_object)) {
      batch.pass->failures.push_back(
          {cause, std::string(result.is_error() ? result.text() : "a row must be an object")});
      continue;
    }
    records.insert(records.end(), made.begin(), made.end());
    parents.resize(records.size(), batch.rows[index]);
    causes.resize(records.size(), cause);
  }
  if (records.empty()) return;
  carrier_.publish_gathered(carrier_.read(batch), parents, arena);
  records_->column = Column::of(records.data());
  Batch made = batch.with(expr::all_rows(records.size(), arena));
  made.causes = causes.data();
  emit(made);
}

}  // namespace oort::operators
