// Windows that keep no rows. Each says which open panes its rows belong to, and when a pane closes.
// What follows decides what to keep: running aggregates (group.hpp), or the rows (collect.hpp).
#pragma once

#include <deque>

#include "expr/key_table.hpp"
#include "operators/stage.hpp"
#include "operators/ticks.hpp"

namespace oort::operators {

class PaneWindow : public Operator, public expr::Stateful {
 public:
  ExprPtr provide(const Demand& demand) override { return stage_.provide(demand); }

 protected:
  PaneWindow(Environment& environment, const Port& from);

  [[nodiscard]] Column times(const Batch& batch) const {
    return time_->evaluate(batch.rows, batch.arena);
  }
  /// Sends the batch's rows from the `begin`th to before the `end`th.
  void add(const Batch& batch, size_t begin, size_t end, uint64_t first_pane,
           uint64_t last_pane) const;
  void close(Pass& pass, uint32_t cause, uint64_t pane, int64_t start, int64_t end) const;

  Stage stage_;
  uint64_t next_pane_ = 0;

 private:
  ExprPtr time_;
};

/// Tumbling and hopping windows: [start, end), where each end is a tick of the hop.
class ClockWindow final : public PaneWindow {
 public:
  /// A hop of 0 is a tumbling window. In processing time, empty windows are sent too.
  ClockWindow(Environment& environment, const Port& from, int64_t length, int64_t hop);

  void push(size_t input, const Batch& batch) override;
  void settle(Pass& pass) override;
  [[nodiscard]] std::optional<int64_t> deadline(int64_t now) const override;
  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  struct Pane {
    int64_t start;
    int64_t end;
  };

  [[nodiscard]] Pane pane_after(int64_t time) const;
  void close_until(Pass& pass, uint32_t cause, int64_t time);
  void move_to(Pass& pass, uint32_t cause, int64_t time);
  [[nodiscard]] bool clock_went_back(int64_t time) const;

  Ticks ticks_;
  int64_t length_;
  bool tumbles_;
  std::deque<Pane> open_;                     // The last is pane next_pane_ - 1.
  int64_t moved_to_ = beginning_of_time;      // The time from which the open panes are right,
  int64_t stable_until_ = beginning_of_time;  // and until which they stay so.
};

/// It closes after a silence longer than the gap, or at the first tick at which it is too long.
class SessionWindow final : public PaneWindow {
 public:
  SessionWindow(Environment& environment, const Port& from, int64_t longest, int64_t gap);

  void push(size_t input, const Batch& batch) override;
  void settle(Pass& pass) override;
  [[nodiscard]] std::optional<int64_t> deadline(int64_t now) const override;
  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  [[nodiscard]] bool is_over(int64_t time) const;
  void finish(Pass& pass, uint32_t cause);

  Ticks ticks_;
  int64_t longest_;
  int64_t gap_;
  bool is_open_ = false;
  int64_t first_ = 0;
  int64_t last_ = 0;
  int64_t cut_ = 0;
};

/// Each run of so many rows.
class CountWindow final : public PaneWindow {
 public:
  CountWindow(Environment& environment, const Port& from, uint64_t length)
      : PaneWindow(environment, from), length_(length) {}

  void push(size_t input, const Batch& batch) override;
  void settle(Pass& pass) override;
  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  void finish(Pass& pass, uint32_t cause);

  uint64_t length_;
  uint64_t count_ = 0;
};

/// From a row that meets one condition to a row that meets another, or to before the next that
/// meets the only one; in each partition.
class StateWindow final : public PaneWindow {
 public:
  StateWindow(Environment& environment, const Port& from, const sql::Window& window);

  void push(size_t input, const Batch& batch) override;
  void settle(Pass& pass) override;
  void save(Packer& out) const override;
  void restore(Unpacker& in) override;

 private:
  struct Pane {
    uint64_t number;
    int64_t start;
    int64_t latest;
  };

  void finish(Pass& pass, uint32_t cause, std::optional<Pane>& pane, int64_t end) const;

  size_t condition_count_;
  Exprs inputs_;  // The conditions, and then the partition keys.
  expr::KeyTable partitions_{expr::KeyTable::Match::by_value};
  std::vector<std::optional<Pane>> open_;  // By partition.
};

}  // namespace oort::operators
