#include "worker.hpp"

#include <utility>

namespace script {

void Worker::run(std::function<void()> job, const std::function<void()>& watch) {
  constexpr std::chrono::milliseconds watch_interval{5};
  std::packaged_task<void()> task(std::move(job));
  std::future<void> outcome = task.get_future();
  {
    const std::scoped_lock lock(mutex_);
    task_ = std::move(task);
  }
  posted_.notify_one();
  while (watch && outcome.wait_for(watch_interval) == std::future_status::timeout) watch();
  outcome.get();
}

void Worker::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return task_.valid(); })) std::exchange(task_, {})();
}

}  // namespace script
