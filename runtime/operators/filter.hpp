#pragma once

#include "operators/stage.hpp"

namespace oort::operators {

/// WHERE and HAVING: keeps the rows, or the groups, for which a condition is true.
class Filter final : public Operator {
 public:
  Filter(Environment& environment, const Port& from, const sql::ExpressionPtr& condition);

  ExprPtr provide(const Demand& demand) override { return stage_.provide(demand); }
  void push(size_t input, const Batch& batch) override;

 private:
  /// The input, and how often and when something last passed: last_hit_count() and its like.
  class Hits final : public expr::Scope, public expr::Stateful {
   public:
    Hits(Environment& environment, expr::Scope& input) : environment_(environment), input_(input) {}

    [[nodiscard]] const Shape& shape() const override { return input_.shape(); }
    ExprPtr provide(const Demand& demand) override;
    [[nodiscard]] bool wanted() const { return time_of_rows_ != nullptr; }
    /// Notes a batch that has passed.
    void add(const Batch& batch);

    void save(Packer& out) const override;
    void restore(Unpacker& in) override;

   private:
    Environment& environment_;
    expr::Scope& input_;
    ExprPtr time_of_rows_;
    Value count_ = Value::integer(0);
    Value time_ = Value::integer(0);
  };

  void filter(Batch batch);

  Hits hits_;
  Stage stage_;
  ExprPtr condition_;
};

}  // namespace oort::operators
