#include "operators/pane_window.hpp"

namespace oort::operators {
namespace {

constexpr int64_t end_of_time = std::numeric_limits<int64_t>::max();

}  // namespace

ClockWindow::ClockWindow(Environment& environment, const Port& from, int64_t length, int64_t hop)
    : PaneWindow(environment, from),
      ticks_(environment.surroundings.zone, hop == 0 ? length : hop),
      length_(length),
      tumbles_(hop == 0 || hop == length) {
  constexpr int64_t most_open = 100'000;
  if (hop > 0 && length / hop > most_open)
    throw Error("a hopping window can be at most 100,000 hops long");
}

ClockWindow::Pane ClockWindow::pane_after(int64_t time) const {
  const int64_t end = ticks_.after(time);
  return {tumbles_ ? ticks_.at_or_before(time) : ticks_.earlier(end, length_), end};
}

bool ClockWindow::clock_went_back(int64_t time) const {
  return !shape().ordered && moved_to_ != beginning_of_time && time < moved_to_ - clock_jump;
}

void ClockWindow::close_until(Pass& pass, uint32_t cause, int64_t time) {
  for (; !open_.empty() && open_.front().end <= time; open_.pop_front()) {
    close(pass, cause, next_pane_ - open_.size(), open_.front().start, open_.front().end);
    stable_until_ = beginning_of_time;
  }
}

void ClockWindow::move_to(Pass& pass, uint32_t cause, int64_t time) {
  close_until(pass, cause, clock_went_back(time) ? end_of_time : time);
  Pane next = pane_after(open_.empty() ? time : open_.back().end);
  for (; next.start <= time; next = pane_after(next.end)) {
    open_.push_back(next);
    ++next_pane_;
  }
  moved_to_ = time;
  stable_until_ = open_.empty() ? next.start : std::min(next.start, open_.front().end);
}

void ClockWindow::push(size_t /*input*/, const Batch& batch) {
  const Column time = times(batch);
  for (size_t begin = 0; begin < batch.rows.size();) {
    const uint32_t row = batch.rows[begin];
    if (time[row].as.integer >= stable_until_ || clock_went_back(time[row].as.integer)) {
      move_to(*batch.pass, batch.cause(row), time[row].as.integer);
    }
    size_t end = begin + 1;
    while (end < batch.rows.size() && time[batch.rows[end]].as.integer < stable_until_) ++end;
    if (!open_.empty()) add(batch, begin, end, next_pane_ - open_.size(), next_pane_ - 1);
    begin = end;
  }
}

void ClockWindow::settle(Pass& pass) {
  if (is_flushing(pass)) return close_until(pass, pass.new_cause(), end_of_time);
  if (shape().ordered) return close_until(pass, pass.new_cause(), watermark());
  if (pass.now >= stable_until_ || clock_went_back(pass.now))
    move_to(pass, pass.new_cause(), pass.now);
}

std::optional<int64_t> ClockWindow::deadline(int64_t now) const {
  if (shape().ordered) return {};
  return stable_until_ == beginning_of_time || clock_went_back(now) ? now : stable_until_;
}

void ClockWindow::save(Packer& out) const {
  out.count(next_pane_);
  out.integer(moved_to_);
  out.count(open_.size());
  for (const Pane& pane : open_) {
    out.integer(pane.start);
    out.integer(pane.end);
  }
}

void ClockWindow::restore(Unpacker& in) {
  next_pane_ = in.count();
  moved_to_ = in.integer();
  for (size_t left = in.length(); left > 0; --left) open_.push_back({in.integer(), in.integer()});
}

}  // namespace oort::operators
