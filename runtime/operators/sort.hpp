#pragma once

#include "operators/carrier.hpp"
#include "operators/stage.hpp"

namespace oort::operators {

/// ORDER BY, within each window. row_number() is worked out here, before the rows move.
class Sort final : public Operator {
 public:
  Sort(Environment& environment, const Port& from, std::span<const sql::SortKey> keys)
      : Operator(from), stage_(environment, input()), carrier_({&stage_}) {
    stage_.become_home_of(Demand::What::row_number);
    ordering_ = stage_.binder().ordering(keys);
  }

  ExprPtr provide(const Demand& demand) override { return carrier_.provide(demand); }

  void push(size_t /*input*/, const Batch& batch) override {
    if (batch.rows.empty()) return emit(batch);
    stage_.run(batch);
    const auto order = batch.arena.copy(batch.rows);
    if (const Value fault = ordering_.sort(order, batch.arena); fault.is_error()) {
      return batch.pass->failures.push_back({batch.window_cause, std::string(fault.text())});
    }
    carrier_.publish_gathered(carrier_.read(batch), order, batch.arena);
    emit(batch.with(expr::all_rows(order.size(), batch.arena)));
  }

 private:
  Stage stage_;
  Carrier carrier_;
  expr::Ordering ordering_;
};

}  // namespace oort::operators
