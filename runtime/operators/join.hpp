#pragma once

#include <deque>

#include "operators/join_step.hpp"

namespace oort::operators {

/// Joins the streams of a window with each other and with tables; or each row of one stream with
/// tables, when the matches of a row are one result.
class Join final : public Operator {
 public:
  /// The first input has the streams, and the others are Tables.
  Join(Environment& environment, std::span<const Port> inputs, const std::string& from,
       const std::vector<sql::Join>& joins);

  ExprPtr provide(const Demand& demand) override { return view_->provide(demand); }
  void push(size_t input, const Batch& batch) override;
  [[nodiscard]] int64_t watermark() const override { return input().watermark(); }

 private:
  void add_side(const std::string& name, const sql::Place& place);
  void join(const Batch& batch);

  std::vector<JoinSide> sides_;
  std::deque<JoinStep> steps_;
  std::optional<JoinView> view_;
  ExprPtr emitter_;  // Null if there is one stream.
  bool keeps_table_rows_ = false;
};

}  // namespace oort::operators
