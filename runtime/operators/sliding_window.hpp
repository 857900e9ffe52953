#pragma once

#include <deque>

#include "operators/row_store.hpp"
#include "operators/stage.hpp"
#include "operators/window_output.hpp"

namespace oort::operators {

/// Windows that rows set off, and that look back over the same rows again and again: sliding
/// windows, and count windows with a step. It keeps the rows once, and sends ranges of them.
class SlidingWindow final : public Operator, public expr::Stateful {
 public:
  SlidingWindow(Environment& environment, const Port& from, const sql::Window& window);

  ExprPtr provide(const Demand& demand) override;
  void push(size_t input, const Batch& batch) override;
  void settle(Pass& pass) override;
  [[nodiscard]] std::optional<int64_t> deadline(int64_t now) const override;
  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  void on_row(Pass& pass, uint32_t cause, int64_t time, bool triggers);
  void fire_delayed(Pass& pass, uint32_t cause, int64_t until);
  void fire(Pass& pass, uint32_t cause, size_t begin, int64_t start, int64_t end);
  [[nodiscard]] size_t first_since(int64_t time) const;
  void forget_old_rows();

  Stage stage_;
  Carrier carrier_;
  WindowOutput output_;
  ExprPtr time_;
  ExprPtr when_;
  bool counts_;
  int64_t length_;
  int64_t interval_;  // The delay, or the step in rows.

  RowStore store_;
  std::vector<int64_t> times_;     // Of the rows in the store that have had their turn.
  std::vector<uint32_t> numbers_;  // 0, 1, 2 and so on, to select ranges from.
  std::deque<int64_t> delayed_;    // The times of rows whose windows are yet to close.
  int64_t since_step_ = 0;
};

}  // namespace oort::operators
