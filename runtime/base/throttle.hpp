#pragma once

#include <algorithm>
#include <chrono>

namespace oort {

/// Keeps a repeating fault from flooding the log: a burst of lines, then one now and then.
class Throttle {
 public:
  bool allow(std::chrono::steady_clock::time_point now) {
    if (used_until_ > now + (burst - 1) * interval) return false;
    used_until_ = std::max(used_until_, now) + interval;
    return true;
  }

 private:
  static constexpr int burst = 10;
  static constexpr std::chrono::seconds interval{30};

  std::chrono::steady_clock::time_point used_until_;
};

}  // namespace oort
