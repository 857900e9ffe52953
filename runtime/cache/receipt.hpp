#pragma once

#include <functional>
#include <memory>

namespace oort::cache {

/// What it costs a source to be kept waiting.
enum class Patience {
  none,    // Messages would be lost, or other rules held up.
  waits,   // Only time.
  rewinds  // Nothing, even if the process dies.
};

/// Something that must not happen until some rows are safe, such as acknowledging the input that
/// they came from. Whoever has rows that are neither delivered nor on disk holds a Receipt, and it
/// happens when the last one is let go. That must be on the loop.
class Claim {
 public:
  Claim(Patience patience, std::function<void()> on_safe)
      : patience_(patience), on_safe_(std::move(on_safe)) {}
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim() { on_safe_(); }

  [[nodiscard]] Patience patience() const { return patience_; }

 private:
  Patience patience_;
  std::function<void()> on_safe_;
};

using Receipt = std::shared_ptr<const Claim>;

/// A receipt that stands for all of `held`.
template <class... Held>
Receipt holding(Patience patience, Held... held) {
  return std::make_shared<const Claim>(patience, [held...] {});
}

}  // namespace oort::cache
