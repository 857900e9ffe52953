#include "operators/pane_window.hpp"

namespace oort::operators {

PaneWindow::PaneWindow(Environment& environment, const Port& from)
    : Operator(from),
      stage_(environment, input()),
      time_(stage_.binder().require({Demand::What::time}, "its rows have no time")) {
  mutable_shape().kind = Shape::Kind::panes;
  environment.stateful.push_back(this);
}

void PaneWindow::add(const Batch& batch, size_t begin, size_t end, uint64_t first_pane,
                     uint64_t last_pane) const {
  if (begin == end) return;
  Batch part = batch.with(batch.rows.subspan(begin, end - begin));
  part.panes = {.first = first_pane, .last = last_pane};
  emit(part);
}

void PaneWindow::close(Pass& pass, uint32_t cause, uint64_t pane, int64_t start,
                       int64_t end) const {
  // A pane that the end of the input cuts short is sent only if it has rows.
  emit({.pass = &pass,
        .arena = pass.arena,
        .rows = {},
        .window_cause = cause,
        .panes = {.first = pane,
                  .last = pane,
                  .closes = true,
                  .filtered = is_flushing(pass),
                  .start = start,
                  .end = end}});
}

void CountWindow::push(size_t /*input*/, const Batch& batch) {
  for (size_t begin = 0; begin < batch.rows.size();) {
    const size_t end = std::min<size_t>(batch.rows.size(), begin + length_ - count_);
    add(batch, begin, end, next_pane_, next_pane_);
    count_ += end - begin;
    if (count_ == length_) finish(*batch.pass, batch.cause(batch.rows[end - 1]));
    begin = end;
  }
}

void CountWindow::settle(Pass& pass) {
  if (is_flushing(pass) && count_ > 0) finish(pass, pass.new_cause());
}

void CountWindow::finish(Pass& pass, uint32_t cause) {
  count_ = 0;
  close(pass, cause, next_pane_++, pass.now, pass.now);
}

void CountWindow::save(Packer& out) const {
  out.count(next_pane_);
  out.count(count_);
}

void CountWindow::restore(Unpacker& in) {
  next_pane_ = in.count();
  count_ = in.count();
}

}  // namespace oort::operators
