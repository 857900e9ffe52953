#pragma once

#include "expr/binder.hpp"
#include "operators/operator.hpp"

namespace oort::operators {

/// The scope of an operator's own expressions: its input, and the values that are worked out here
/// once for every row, such as aliases and analytic functions.
class Stage final : public expr::Scope {
 public:
  Stage(Environment& environment, expr::Scope& input) : environment_(environment), input_(input) {}

  /// Makes this the place for such calls, also those in later operators.
  void become_home_of(Demand::What what) { home_of_ = what; }

  [[nodiscard]] expr::Binder binder() { return {environment_, *this}; }

  [[nodiscard]] const Shape& shape() const override { return input_.shape(); }
  ExprPtr provide(const Demand& demand) override;
  ExprPtr remember(const Demand& demand, ExprPtr value) override;

  /// Call it before evaluating anything that was bound here.
  void run(const Batch& batch) const {
    if (batch.rows.empty()) return;
    for (const Worked& each : worked_)
      each.slot->column = each.value->evaluate(batch.rows, batch.arena);
  }

 private:
  struct Worked {
    Demand demand;
    ExprPtr value;
    std::shared_ptr<expr::Slot> slot;
  };

  Environment& environment_;
  expr::Scope& input_;
  std::optional<Demand::What> home_of_;
  std::vector<Worked> worked_;
};

/// Where a SQL rule's analytic functions see every row.
class Analytics final : public Operator {
 public:
  Analytics(Environment& environment, const Port& from)
      : Operator(from), stage_(environment, input()) {
    stage_.become_home_of(Demand::What::analytic);
  }

  ExprPtr provide(const Demand& demand) override { return stage_.provide(demand); }
  void push(size_t /*input*/, const Batch& batch) override {
    stage_.run(batch);
    emit(batch);
  }

 private:
  Stage stage_;
};

}  // namespace oort::operators
