#include "operators/results.hpp"

namespace oort::operators {

void Limit::push(size_t /*input*/, const Batch& batch) {
  if (count_ == 0) return;
  if (shape().is_collection())
    return emit(batch.with(batch.rows.first(std::min(count_, batch.rows.size()))));
  std::optional<uint32_t> cause;
  size_t seen = 0;
  emit(batch.with(expr::narrow(batch.rows, batch.arena, [&](uint32_t row) {
    if (std::exchange(cause, batch.cause(row)) != batch.cause(row)) seen = 0;
    return ++seen <= count_;
  })));
}

void Bundle::push(size_t /*input*/, const Batch& batch) {
  for (auto begin = batch.rows.begin(); begin != batch.rows.end();) {
    const uint32_t cause = batch.cause(*begin);
    const auto end = std::find_if(begin, batch.rows.end(),
                                  [&](uint32_t row) { return batch.cause(row) != cause; });
    Batch window = batch.with({begin, end});
    window.window_cause = cause;
    emit(window);
    begin = end;
  }
}

Subquery::Subquery(Environment& environment, const Port& from, const std::string& name)
    : Operator(from), name_(environment.keep(Value::string(name))) {
  mutable_shape() = {.ordered = shape().ordered, .sources = {name}, .columns = shape().columns};
}

ExprPtr Subquery::provide(const Demand& demand) {
  using enum Demand::What;
  if (!demand.source.empty() && demand.source != name_.text()) return nullptr;
  if (demand.what == emitter) return expr::constant(name_);
  if (const ExprPtr end = demand.what == time ? input().provide({window_end}) : nullptr) {
    return expr::row_by_row(
        [](Arena, const Value& at) { return Value::integer(at.as.integer - 1); }, end);
  }
  if (demand.what > time) return nullptr;
  return input().provide({.what = demand.what, .name = demand.name, .place = demand.place});
}

void Subquery::push(size_t /*input*/, const Batch& batch) {
  if (batch.rows.empty()) return;
  if (!input().shape().is_collection()) return emit(batch);
  auto* causes = expr::cells_for<uint32_t>(batch.rows, batch.arena);
  for (const uint32_t row : batch.rows) causes[row] = batch.pass->new_cause();
  emit({.pass = batch.pass,
        .arena = batch.arena,
        .rows = batch.rows,
        .causes = causes,
        .transient = batch.transient});
}

}  // namespace oort::operators
