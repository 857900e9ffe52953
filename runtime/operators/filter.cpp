#include "operators/filter.hpp"

namespace oort::operators {

Filter::Filter(Environment& environment, const Port& from, const sql::ExpressionPtr& condition)
    : Operator(from),
      hits_(environment, input()),
      stage_(environment, hits_),
      condition_(stage_.binder().condition(condition)) {}

void Filter::push(size_t /*input*/, const Batch& batch) {
  if (!hits_.wanted() || shape().is_collection()) return filter(batch);
  // Each row's fate depends on the one before.
  for (const uint32_t& row : batch.rows) filter(batch.with({&row, 1}));
}

void Filter::filter(Batch batch) {
  if (!batch.rows.empty()) {
    stage_.run(batch);
    const Column truths = condition_->evaluate(batch.rows, batch.arena);
    if (!drop_errors(batch, {&truths, 1})) return;
    batch.rows =
        expr::narrow(batch.rows, batch.arena, [&](uint32_t row) { return truths[row].is_true(); });
  }
  batch.panes.filtered = true;
  if (batch.rows.empty() && shape().kind != Shape::Kind::panes) return;
  emit(batch);
  if (hits_.wanted()) hits_.add(batch);
}

ExprPtr Filter::Hits::provide(const Demand& demand) {
  using enum Demand::What;
  const bool of_windows = shape().kind > Shape::Kind::panes;
  const bool is_count = demand.what == (of_windows ? window_hit_count : hit_count);
  const bool is_time = demand.what == (of_windows ? window_hit_time : hit_time);
  if ((!is_count && !is_time) || shape().kind == Shape::Kind::panes) return input_.provide(demand);
  if (!wanted()) {
    time_of_rows_ = input_.provide({of_windows ? window_trigger : time});
    if (!wanted()) return nullptr;
    environment_.stateful.push_back(this);
  }
  const auto slot = std::make_shared<expr::Slot>();
  slot->column = Column::constant(is_count ? &count_ : &time_);
  return slot;
}

void Filter::Hits::add(const Batch& batch) {
  count_.as.integer += shape().kind == Shape::Kind::groups ? std::ssize(batch.rows) : 1;
  time_ = time_of_rows_->evaluate(batch.rows, batch.arena)[batch.rows[0]];
}

void Filter::Hits::save(Packer& out) const {
  out.integer(count_.as.integer);
  out.integer(time_.as.integer);
}

void Filter::Hits::restore(Unpacker& in) {
  count_ = Value::integer(in.integer());
  time_ = Value::integer(in.integer());
}

}  // namespace oort::operators
