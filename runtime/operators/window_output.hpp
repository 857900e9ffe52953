#pragma once

#include "operators/operator.hpp"

namespace oort::operators {

/// What an operator that sends whole windows needs: their bounds, and memory for one at a time.
class WindowOutput {
 public:
  /// Null unless the demand is about the window.
  ExprPtr provide(const Demand& demand) {
    if (!demand.is_about_window()) return nullptr;
    const auto slot = std::make_shared<expr::Slot>();
    slot->column = Column::constant(demand.what == Demand::What::window_start ? &start_ : &end_);
    return slot;
  }

  /// A batch for the next window, as yet without rows. That of the last one is gone.
  Batch begin(Pass& pass, uint32_t cause, int64_t start, int64_t end) {
    start_ = Value::integer(start);
    end_ = Value::integer(end);
    scratch_.reset();
    return {.pass = &pass, .arena = scratch_, .rows = {}, .window_cause = cause, .transient = true};
  }

 private:
  Value start_;
  Value end_;
  OwnedArena scratch_;
};

}  // namespace oort::operators
