#pragma once

#include "operators/stage.hpp"

namespace oort::operators {

/// Sends each row to the output of every case that it meets. A window goes whole, by its first row.
class Switch final : public Operator {
 public:
  Switch(Environment& environment, const Port& from, const sql::Expressions& cases,
         bool stop_at_first_match);

  ExprPtr provide(const Demand& demand) override { return stage_.provide(demand); }
  void push(size_t input, const Batch& batch) override;

 private:
  Stage stage_;
  Exprs cases_;
  bool stop_at_first_match_;
};

}  // namespace oort::operators
