#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstring>
#include <string_view>

#include "oort/arena.hpp"

namespace json {

/// A key that has been seen, with what the decoder notes about it.
struct Key {
  static constexpr uint32_t unread = ~uint32_t{0};

  std::string_view name;
  Key* follower = this;         // The key that came after it last time.
  uint32_t column = unread;     // The field that it is, if a rule reads it.
  uint32_t member = 0;          // Its place among the members of...
  uint64_t object = 0;          // ...the last object that had it.
  const char* bytes = nullptr;  // Its name in the arena of...
  uint64_t batch = 0;           // ...the last batch that needed it.
};

/// The keys of the objects at one depth. A key that follows the same one as last time is found by
/// a comparison, and any other by hashing.
class Keys {
 public:
  /// Adds the key if it is new.
  Key& find(std::string_view name) {
    if (!equal(last_->follower->name, name)) [[unlikely]]
      last_->follower = &look_up(name);
    last_ = last_->follower;
    return *last_;
  }

  /// Whether the input makes up keys without end, so that it is time to start afresh.
  [[nodiscard]] bool crowded() const { return memory_.bytes() > most_bytes; }

 private:
  static constexpr size_t most_bytes = size_t{1} << 20U;

  /// Keys are short, and a call of memcmp costs more than comparing them.
  static bool equal(std::string_view left, std::string_view right) {
    const size_t size = left.size();
    const auto ends_equal = [&](size_t width) {
      return std::memcmp(left.data(), right.data(), width) == 0 &&
             std::memcmp(&left[size - width], &right[size - width], width) == 0;
    };
    if (size != right.size()) return false;
    if (size > 16 || size < 2) return left == right;
    if (size >= 8) return ends_equal(8);
    return size >= 4 ? ends_equal(4) : ends_equal(2);
  }

  [[gnu::noinline]] Key& look_up(std::string_view name) {
    if (const auto found = known_.find(name); found != known_.end()) return *found->second;
    const oort::Arena arena = memory_;
    Key* key = new (arena.allocate<Key>(1).data()) Key{.name = arena.copy(name)};
    known_.emplace(key->name, key);
    return *key;
  }

  oort::OwnedArena memory_;
  boost::unordered_flat_map<std::string_view, Key*, std::hash<std::string_view>> known_;
  Key* last_ = &look_up("");
};

}  // namespace json
