#include "base/scheduler.hpp"

namespace oort {

void Task::at(TimePoint due) {
  timer_.unlink();
  due_ = due;
  scheduler_.timers_.insert(*this);
}

void Task::after(Duration delay) { at(scheduler_.now() + delay); }

void Scheduler::run_round() {
  while (!timers_.empty() && timers_.begin()->due_ <= now_) {
    Task& task = *timers_.begin();
    task.timer_.unlink();
    task.soon();
  }
  round_.swap(ready_);
  while (!round_.empty()) {
    Task& task = round_.front();
    round_.pop_front();
    task.callback_();
  }
}

std::optional<TimePoint> Scheduler::next_due() const {
  if (timers_.empty()) return {};
  return timers_.begin()->due_;
}

}  // namespace oort
