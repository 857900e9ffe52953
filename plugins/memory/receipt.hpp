#pragma once

#include <functional>

#include "oort/sink.hpp"

namespace memory {

/// Stands for messages with consecutive tickets. Each source that took one of their rows shares it,
/// and they are answered when the last lets go.
class Receipt {
 public:
  using Answer = std::function<void(uint64_t ticket, uint64_t count, const oort::Delivery&)>;

  /// `answer` is not called once it has expired.
  Receipt(std::weak_ptr<const Answer> answer, uint64_t ticket)
      : answer_(std::move(answer)), ticket_(ticket) {}
  Receipt(const Receipt&) = delete;
  Receipt& operator=(const Receipt&) = delete;
  ~Receipt() {
    if (const auto answer = answer_.lock()) (*answer)(ticket_, count_, delivery_);
  }

  void add_message() { ++count_; }
  /// Has the messages sent again.
  void fail(std::string reason) { delivery_ = oort::Delivery::busy(std::move(reason)); }

 private:
  std::weak_ptr<const Answer> answer_;
  uint64_t ticket_;
  uint64_t count_ = 0;
  oort::Delivery delivery_;
};

}  // namespace memory
