#include "operators/pane_window.hpp"

namespace oort::operators {

SessionWindow::SessionWindow(Environment& environment, const Port& from, int64_t longest,
                             int64_t gap)
    : PaneWindow(environment, from),
      ticks_(environment.surroundings.zone, longest),
      longest_(longest),
      gap_(gap) {}

bool SessionWindow::is_over(int64_t time) const {
  const bool clock_went_back = !shape().ordered && time < last_ - clock_jump;
  return is_open_ && (time > last_ + gap_ || time >= cut_ || clock_went_back);
}

void SessionWindow::finish(Pass& pass, uint32_t cause) {
  is_open_ = false;
  close(pass, cause, next_pane_++, first_, std::min(last_ + gap_, cut_));
}

void SessionWindow::push(size_t /*input*/, const Batch& batch) {
  const Column times_of = times(batch);
  size_t begin = 0;
  for (size_t index = 0; index < batch.rows.size(); ++index) {
    const int64_t time = times_of[batch.rows[index]].as.integer;
    if (is_over(time)) {
      add(batch, std::exchange(begin, index), index, next_pane_, next_pane_);
      finish(*batch.pass, batch.cause(batch.rows[index]));
    }
    if (!std::exchange(is_open_, true)) {
      first_ = time;
      cut_ = ticks_.after(time + longest_);
    }
    last_ = time;
  }
  add(batch, begin, batch.rows.size(), next_pane_, next_pane_);
}

void SessionWindow::settle(Pass& pass) {
  if (is_over(watermark()) || (is_open_ && is_flushing(pass))) finish(pass, pass.new_cause());
}

std::optional<int64_t> SessionWindow::deadline(int64_t now) const {
  if (!is_open_ || shape().ordered) return {};
  return is_over(now) ? now : std::min(last_ + gap_ + 1, cut_);
}

void SessionWindow::save(Packer& out) const {
  out.count(next_pane_);
  out.count(is_open_ ? 1 : 0);
  for (const int64_t time : {first_, last_, cut_}) out.integer(time);
}

void SessionWindow::restore(Unpacker& in) {
  next_pane_ = in.count();
  is_open_ = in.count() != 0;
  for (int64_t* time : {&first_, &last_, &cut_}) *time = in.integer();
}

}  // namespace oort::operators
