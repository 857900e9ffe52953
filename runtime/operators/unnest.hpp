#pragma once

#include "operators/carrier.hpp"

namespace oort::operators {

/// Makes a row of each item of an array column. An item that is an object spreads into columns.
class Unnest final : public Operator {
 public:
  Unnest(Environment& environment, const Port& from, const std::string& column);

  ExprPtr provide(const Demand& demand) override;
  void push(size_t input, const Batch& batch) override;

 private:
  Carrier carrier_;
  ExprPtr array_;
  std::shared_ptr<expr::Slot> items_ = std::make_shared<expr::Slot>();
  ExprPtr record_;
};

}  // namespace oort::operators
