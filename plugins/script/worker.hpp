#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace script {

/// A thread of its own, for work that must always run on the same one.
class Worker {
 public:
  /// Runs the job on that thread, and passes on what it throws. Meanwhile the calling thread runs
  /// `watch`, if given, every few milliseconds. Calls must not overlap.
  void run(std::function<void()> job, const std::function<void()>& watch = {});

 private:
  void serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::packaged_task<void()> task_;
  std::jthread thread_{std::bind_front(&Worker::serve, this)};
};

}  // namespace script
