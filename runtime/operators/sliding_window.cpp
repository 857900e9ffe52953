#include "operators/sliding_window.hpp"

#include <algorithm>

namespace oort::operators {

SlidingWindow::SlidingWindow(Environment& environment, const Port& from, const sql::Window& window)
    : Operator(from),
      stage_(environment, input()),
      carrier_({&stage_}),
      time_(stage_.binder().require({Demand::What::time}, "its rows have no time")),
      when_(window.over.when ? stage_.binder().condition(window.over.when)
                             : expr::constant(Value::boolean(true))),
      counts_(window.type == sql::Window::Type::count),
      length_(window.length),
      interval_(window.interval) {
  mutable_shape().kind = Shape::Kind::window;
  environment.stateful.push_back(this);
}

ExprPtr SlidingWindow::provide(const Demand& demand) {
  return demand.is_about_window() ? output_.provide(demand) : carrier_.provide(demand);
}

void SlidingWindow::push(size_t /*input*/, const Batch& batch) {
  stage_.run(batch);
  const Column triggers = when_->evaluate(batch.rows, batch.arena);
  Batch sound = batch;
  drop_errors(sound, {&triggers, 1});
  if (sound.rows.empty()) return;
  const Column times = time_->evaluate(sound.rows, sound.arena);
  if (!counts_ && !times_.empty() && times[sound.rows[0]].as.integer < times_.back() - clock_jump) {
    fire_delayed(*sound.pass, sound.cause(sound.rows[0]), std::numeric_limits<int64_t>::max());
    store_.clear();
    times_.clear();
  }
  store_.append(carrier_.read(sound), sound.rows);
  for (const uint32_t row : sound.rows) {
    const int64_t time = std::max(times[row].as.integer,
                                  times_.empty() || counts_ ? beginning_of_time : times_.back());
    on_row(*sound.pass, sound.cause(row), time, triggers[row].is_true());
  }
  forget_old_rows();
}

void SlidingWindow::on_row(Pass& pass, uint32_t cause, int64_t time, bool triggers) {
  fire_delayed(pass, cause, time);
  times_.push_back(time);
  if (counts_) {
    since_step_ = (since_step_ + 1) % interval_;
    if (since_step_ == 0 && std::ssize(times_) >= length_)
      fire(pass, cause, times_.size() - length_, time, time);
  } else if (triggers && interval_ > 0) {
    delayed_.push_back(time);
  } else if (triggers) {
    fire(pass, cause, first_since(time - length_), time - length_, time);
  }
}

void SlidingWindow::fire_delayed(Pass& pass, uint32_t cause, int64_t until) {
  for (; !delayed_.empty() && delayed_.front() + interval_ <= until; delayed_.pop_front()) {
    const int64_t start = delayed_.front() - length_;
    fire(pass, cause, first_since(start), start, delayed_.front() + interval_);
  }
}

size_t SlidingWindow::first_since(int64_t time) const {
  return std::ranges::lower_bound(times_, time) - times_.begin();
}

void SlidingWindow::fire(Pass& pass, uint32_t cause, size_t begin, int64_t start, int64_t end) {
  while (numbers_.size() < times_.size())
    numbers_.push_back(static_cast<uint32_t>(numbers_.size()));
  store_.publish(carrier_);
  emit(output_.begin(pass, cause, start, end)
           .with(std::span(numbers_).subspan(begin, times_.size() - begin)));
}

void SlidingWindow::forget_old_rows() {
  const size_t old =
      counts_ ? times_.size() - std::min<size_t>(times_.size(), length_)
              : first_since((delayed_.empty() ? times_.back() : delayed_.front()) - length_);
  if (old <= times_.size() / 2) return;
  OwnedArena scratch;
  store_.keep(expr::all_rows(times_.size(), scratch).subspan(old));
  times_.erase(times_.begin(), times_.begin() + static_cast<ptrdiff_t>(old));
}

void SlidingWindow::settle(Pass& pass) {
  fire_delayed(pass, pass.new_cause(),
               is_flushing(pass) ? std::numeric_limits<int64_t>::max() : watermark());
}

std::optional<int64_t> SlidingWindow::deadline(int64_t /*now*/) const {
  if (delayed_.empty() || shape().ordered) return {};
  return delayed_.front() + interval_;
}

void SlidingWindow::save(Packer& out) const {
  store_.save(out);
  for (const int64_t time : times_) out.integer(time);
  out.count(delayed_.size());
  for (const int64_t time : delayed_) out.integer(time);
  out.integer(since_step_);
}

void SlidingWindow::restore(Unpacker& in) {
  store_.restore(in);
  times_.resize(store_.size());
  for (int64_t& time : times_) time = in.integer();
  delayed_.resize(in.length());
  for (int64_t& time : delayed_) time = in.integer();
  since_step_ = in.integer();
}

}  // namespace oort::operators
