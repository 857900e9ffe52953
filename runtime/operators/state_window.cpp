#include "operators/pane_window.hpp"

namespace oort::operators {

StateWindow::StateWindow(Environment& environment, const Port& from, const sql::Window& window)
    : PaneWindow(environment, from), condition_count_(window.conditions.size()) {
  for (const sql::ExpressionPtr& each : window.conditions)
    inputs_.push_back(stage_.binder().condition(each));
  for (const sql::ExpressionPtr& each : window.over.partition)
    inputs_.push_back(stage_.binder().value(each));
}

void StateWindow::push(size_t /*input*/, const Batch& batch) {
  stage_.run(batch);
  const auto columns = expr::evaluate_all(inputs_, batch.rows, batch.arena);
  Batch sound = batch;
  drop_errors(sound, columns);
  if (sound.rows.empty()) return;
  const Column time = times(sound);
  const uint32_t* partition =
      partitions_.insert(columns.subspan(condition_count_), sound.rows, sound.arena);
  open_.resize(partitions_.size());

  // Neighbours in one pane go on together.
  size_t begin = 0;
  uint64_t run_pane = 0;
  const auto send_until = [&](size_t end) {
    add(sound, std::exchange(begin, end), end, run_pane, run_pane);
  };
  for (size_t index = 0; index < sound.rows.size(); ++index) {
    const uint32_t row = sound.rows[index];
    const int64_t now = time[row].as.integer;
    std::optional<Pane>& pane = open_[partition[row]];
    const bool closes = pane && columns[condition_count_ - 1][row].is_true();
    if (!pane || closes || pane->number != run_pane) send_until(index);
    if (closes && condition_count_ == 1) finish(*sound.pass, sound.cause(row), pane, now);
    if (!pane && columns[0][row].is_true()) pane = {next_pane_++, now, now};
    if (!pane) {
      begin = index + 1;
      continue;
    }
    pane->latest = now;
    run_pane = pane->number;
    if (closes && condition_count_ == 2) {
      send_until(index + 1);
      finish(*sound.pass, sound.cause(row), pane, now);
    }
  }
  send_until(sound.rows.size());
}

void StateWindow::finish(Pass& pass, uint32_t cause, std::optional<Pane>& pane, int64_t end) const {
  close(pass, cause, pane->number, pane->start, end);
  pane.reset();
}

void StateWindow::settle(Pass& pass) {
  if (!is_flushing(pass)) return;
  for (std::optional<Pane>& pane : open_) {
    if (pane) finish(pass, pass.new_cause(), pane, pane->latest);
  }
}

void StateWindow::save(Packer& out) const {
  out.count(next_pane_);
  partitions_.save(out);
  for (const std::optional<Pane>& pane : open_) {
    out.count(pane ? 1 : 0);
    if (!pane) continue;
    out.count(pane->number);
    out.integer(pane->start);
    out.integer(pane->latest);
  }
}

void StateWindow::restore(Unpacker& in) {
  next_pane_ = in.count();
  partitions_.restore(in);
  open_.resize(partitions_.size());
  for (std::optional<Pane>& pane : open_) {
    if (in.count() != 0) pane = {in.count(), in.integer(), in.integer()};
  }
}

}  // namespace oort::operators
