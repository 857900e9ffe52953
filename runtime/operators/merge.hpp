#pragma once

#include "operators/carrier.hpp"

namespace oort::operators {

/// Where branches of rows meet. It passes a pass's rows on in the order of their causes.
class Merge final : public Operator {
 public:
  explicit Merge(std::span<const Port> inputs) : Operator(inputs), carrier_(input_scopes()) {}

  ExprPtr provide(const Demand& demand) override { return carrier_.provide(demand); }
  void push(size_t input, const Batch& batch) override;
  void settle(Pass& pass) override;

 private:
  Carrier carrier_;
  std::vector<std::vector<Value>> cells_;  // By column.
  std::vector<uint32_t> causes_;
};

}  // namespace oort::operators
