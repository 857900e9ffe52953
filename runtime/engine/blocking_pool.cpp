#include "engine/blocking_pool.hpp"

#include <utility>

namespace oort::engine {

void BlockingPool::run(std::function<void()> job) {
  constexpr size_t most_threads = 64;
  {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    if (jobs_.size() > idle_ && threads_.size() < most_threads) {
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
      ++idle_;
    }
  }
  wake_.notify_one();
}

void BlockingPool::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
    auto job = std::move(jobs_.front());
    jobs_.pop_front();
    --idle_;
    lock.unlock();
    std::exchange(job, nullptr)();
    lock.lock();
    ++idle_;
  }
}

}  // namespace oort::engine
