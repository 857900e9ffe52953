// Keeps a source's or sink's link up: the one place that has back-off, connection deadlines and
// the log lines about them.
#pragma once

#include <string>

#include "base/scheduler.hpp"
#include "base/throttle.hpp"

namespace oort {

class LinkKeeper {
 public:
  enum class State { idle, connecting, up, closing, waiting };

  /// The thing that connects. These are called from a task, never from inside a report.
  class Endpoint {
   public:
    virtual ~Endpoint() = default;
    /// Answer with `report_up` or `report_down`.
    virtual void connect() = 0;
    /// Answer with `report_closed`.
    virtual void disconnect() = 0;
  };

  LinkKeeper(Scheduler& scheduler, Endpoint& endpoint, std::string label);

  void start();
  /// Disconnects for good, after which the state is idle.
  void stop();

  void report_up();
  /// The link does all that is asked of it.
  void report_working();
  /// Something got through, so the next failure starts the back-off afresh.
  void report_progress();
  void report_down(std::string_view reason, Duration pause = {});
  void report_closed();

  /// There is new work: do not wait out a long back-off.
  void hurry();

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool is_up() const { return state_ == State::up; }
  /// Whether it has failed since it last worked.
  [[nodiscard]] bool is_failing() const { return failing_; }
  [[nodiscard]] const std::string& last_error() const { return last_error_; }

 private:
  void step();
  void begin_closing();

  Scheduler& scheduler_;
  Endpoint& endpoint_;
  std::string label_;
  Task task_;
  State state_ = State::idle;
  bool wanted_ = false;
  bool failing_ = false;
  bool announced_ = false;  // Whether the log's last word is that it is up.
  int failures_ = 0;
  TimePoint changed_;
  TimePoint not_before_;
  Throttle warnings_;
  std::string last_error_;
};

}  // namespace oort
