#pragma once

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <ctime>

namespace script {

/// Times the calls on the thread that made it, from another thread, so that a call reads no clock.
/// It counts processor time, since the wall clock would fail a sound script on a busy machine.
class Stopwatch {
 public:
  explicit Stopwatch(std::chrono::milliseconds limit) : limit_(limit) {
    pthread_getcpuclockid(pthread_self(), &clock_);
  }

  void begin_call() { ++call_; }
  /// Whether a `look` has found the current call over the limit.
  [[nodiscard]] bool has_run_out() const { return late_call_ == call_; }

  /// From one other thread at a time. A call's time counts from the first look at it.
  void look() {
    const std::chrono::nanoseconds before = processor_time();
    const uint64_t call = call_;
    if (call != seen_call_) {
      seen_call_ = call;
      seen_since_ = processor_time();
    } else if (before - seen_since_ >= limit_) {
      late_call_ = call;
    }
  }

 private:
  [[nodiscard]] std::chrono::nanoseconds processor_time() const {
    timespec time{};
    clock_gettime(clock_, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  std::chrono::milliseconds limit_;
  clockid_t clock_{};
  std::atomic<uint64_t> call_ = 1;
  std::atomic<uint64_t> late_call_ = 0;
  uint64_t seen_call_ = 0;
  std::chrono::nanoseconds seen_since_{};
};

}  // namespace script
