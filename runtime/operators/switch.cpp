#include "operators/switch.hpp"

namespace oort::operators {

Switch::Switch(Environment& environment, const Port& from, const sql::Expressions& cases,
               bool stop_at_first_match)
    : Operator(from), stage_(environment, input()), stop_at_first_match_(stop_at_first_match) {
  for (const sql::ExpressionPtr& each : cases) cases_.push_back(stage_.binder().condition(each));
}

void Switch::push(size_t /*input*/, const Batch& batch) {
  stage_.run(batch);
  const bool whole = shape().is_collection() && !batch.rows.empty();
  Batch open = whole ? batch.with(batch.rows.first(1)) : batch;
  for (size_t port = 0; port < cases_.size() && !open.rows.empty(); ++port) {
    const Column truths = cases_[port]->evaluate(open.rows, open.arena);
    if (!drop_errors(open, {&truths, 1})) return;
    const auto meets = [&](uint32_t row) { return truths[row].is_true(); };
    const Selection chosen = expr::narrow(open.rows, open.arena, meets);
    if (chosen.empty()) continue;
    emit(whole ? batch : batch.with(chosen), port);
    if (stop_at_first_match_) open.rows = expr::narrow(open.rows, open.arena, std::not_fn(meets));
  }
}

}  // namespace oort::operators
