// Time and deferred work for everything that runs on the event loop. The loop drives a Scheduler
// from the real clock; a test drives one by hand.
#pragma once

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>
#include <chrono>
#include <functional>
#include <optional>

namespace oort {

using Duration = std::chrono::steady_clock::duration;
using TimePoint = std::chrono::steady_clock::time_point;

class Scheduler;

/// A callback that is due at most once at a time. Destroying it cancels it.
class Task {
 public:
  Task(Scheduler& scheduler, std::function<void()> callback)
      : scheduler_(scheduler), callback_(std::move(callback)) {}
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task() = default;

  /// Runs it once the work at hand is over. A time that is set stays set.
  void soon();
  /// Runs it at this time, in place of any other.
  void at(TimePoint due);
  void after(Duration delay);
  /// Runs it at this time, unless it is set to run earlier.
  void by(TimePoint due) {
    if (!timer_.is_linked() || due < due_) at(due);
  }
  void cancel() {
    ready_.unlink();
    timer_.unlink();
  }

 private:
  friend class Scheduler;
  using AutoUnlink = boost::intrusive::link_mode<boost::intrusive::auto_unlink>;

  Scheduler& scheduler_;
  std::function<void()> callback_;
  TimePoint due_;
  boost::intrusive::list_member_hook<AutoUnlink> ready_;
  boost::intrusive::set_member_hook<AutoUnlink> timer_;
};

/// Not thread-safe: all of it belongs to the loop's thread.
class Scheduler {
 public:
  using Job = std::function<void()>;

  virtual ~Scheduler() = default;

  /// The time at which the current turn began.
  [[nodiscard]] TimePoint now() const { return now_; }
  /// Likewise, in ms since 1970. It can jump.
  [[nodiscard]] int64_t wall_time() const { return wall_time_; }

  /// Whether any task is waiting to run at once.
  [[nodiscard]] bool has_ready() const { return !ready_.empty() || !round_.empty(); }

  /// Runs `work` on a thread where it may block, then `done` here. Neither may throw.
  virtual void offload(Job work, Job done) = 0;

 protected:
  void set_time(TimePoint now, int64_t wall_time) {
    now_ = now;
    wall_time_ = wall_time;
  }

  /// Runs the tasks that are ready or due, but not those that they make ready.
  void run_round();
  [[nodiscard]] std::optional<TimePoint> next_due() const;

 private:
  friend class Task;
  struct Earlier {
    bool operator()(const Task& left, const Task& right) const { return left.due_ < right.due_; }
  };
  using Unsized = boost::intrusive::constant_time_size<false>;
  using ReadyList = boost::intrusive::list<
      Task, boost::intrusive::member_hook<Task, decltype(Task::ready_), &Task::ready_>, Unsized>;

  TimePoint now_;
  int64_t wall_time_ = 0;
  ReadyList ready_;
  ReadyList round_;
  boost::intrusive::multiset<
      Task, boost::intrusive::member_hook<Task, decltype(Task::timer_), &Task::timer_>,
      boost::intrusive::compare<Earlier>, Unsized>
      timers_;
};

inline void Task::soon() {
  if (!ready_.is_linked()) scheduler_.ready_.push_back(*this);
}

}  // namespace oort
