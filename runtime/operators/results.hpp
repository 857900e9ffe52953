// Operators that change where results begin and end, and move no cells.
#pragma once

#include "operators/operator.hpp"

namespace oort::operators {

/// LIMIT: the first rows of each window, or of those that one input row led to.
class Limit final : public Operator {
 public:
  Limit(const Port& from, size_t count) : Operator(from), count_(count) {}

  void push(size_t input, const Batch& batch) override;

 private:
  size_t count_;
};

/// Makes a window of the rows that one input row led to, so that they can be sorted or grouped.
class Bundle final : public Operator {
 public:
  explicit Bundle(const Port& from) : Operator(from) { mutable_shape().kind = Shape::Kind::window; }

  void push(size_t input, const Batch& batch) override;
};

/// The results of a subquery, as a stream of rows under its name. A window's rows have the time of
/// its last millisecond, so that a longer window around it takes them in.
class Subquery final : public Operator {
 public:
  Subquery(Environment& environment, const Port& from, const std::string& name);

  ExprPtr provide(const Demand& demand) override;
  void push(size_t input, const Batch& batch) override;

 private:
  Value name_;
};

}  // namespace oort::operators
