// Building values in memory that is freed all at once.
#pragma once

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "oort/value.hpp"

namespace oort {

/// A handle on an arena that someone else owns. Pass it by value.
class Arena {
 public:
  explicit Arena(oort_arena* arena) : arena_(arena) {}

  /// Room for `count` items, whose content is unspecified.
  template <class T>
  [[nodiscard]] std::span<T> allocate(size_t count) const {
    static_assert(std::is_trivially_destructible_v<T>);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    const size_t size = count * sizeof(T);
    size_t gap = -reinterpret_cast<uintptr_t>(arena_->next) % alignof(T);
    if (static_cast<size_t>(arena_->end - arena_->next) <= size + gap) [[unlikely]] {
      arena_->grow(arena_, size + 1);
      gap = 0;
    }
    char* start = arena_->next + gap;
    arena_->next = start + size;
    return {reinterpret_cast<T*>(start), count};
  }

  /// `count` copies of `item`.
  template <class T>
  [[nodiscard]] std::span<T> filled(size_t count, const T& item = T{}) const {
    const std::span<T> items = allocate<T>(count);
    std::uninitialized_fill(items.begin(), items.end(), item);
    return items;
  }

  template <class T>
  [[nodiscard]] std::span<T> copy(std::span<const T> items) const {
    const std::span<T> result = allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), result.begin());
    return result;
  }

  [[nodiscard]] std::string_view copy(std::string_view text) const {
    return {copy(std::span<const char>(text)).data(), text.size()};
  }

  // These copy the text, or the cells but not what the cells point to.
  [[nodiscard]] Value string(std::string_view text) const { return Value::string(copy(text)); }
  [[nodiscard]] Value bytes(std::string_view data) const { return Value::bytes(copy(data)); }
  [[nodiscard]] Value error(std::string_view reason) const { return Value::error(copy(reason)); }
  [[nodiscard]] Value array(std::span<const Value> items) const {
    return Value::array(copy(items));
  }
  [[nodiscard]] Value object(std::span<const Member> members) const {
    return Value::object(copy(members));
  }
  [[nodiscard]] Value object(std::initializer_list<Member> members) const {
    return object(std::span(members.begin(), members.size()));
  }

  /// A copy of the value and of all that it points to.
  [[nodiscard]] Value clone(Value value) const {
    if (value.type < OORT_STRING) return value;
    if (value.is_array()) {
      const std::span<Value> items = copy(value.items());
      for (Value& item : items) item = clone(item);
      return Value::array(items);
    }
    if (value.is_object()) {
      const std::span<Member> members = copy(value.members());
      for (Member& member : members) member = {copy(member.name()), clone(member.value)};
      return Value::object(members);
    }
    value.as.bytes = copy(value.text()).data();
    return value;
  }

  [[nodiscard]] oort_arena* abi() const { return arena_; }

 private:
  oort_arena* arena_;
};

/// Owns the memory of an arena. It converts to the handle.
class OwnedArena : private oort_arena {
 public:
  explicit OwnedArena(size_t first_block = 512)
      : oort_arena{nullptr, nullptr, &add_block}, next_block_(first_block) {}
  OwnedArena(const OwnedArena&) = delete;
  OwnedArena& operator=(const OwnedArena&) = delete;
  ~OwnedArena() { free_blocks(newest_); }

  [[nodiscard]] Arena get() { return Arena(this); }
  operator Arena() { return get(); }  // NOLINT(*-explicit-*)

  /// Frees all that was handed out, and keeps the newest block for reuse.
  void reset() {
    if (newest_ == nullptr) return;
    free_blocks(std::exchange(newest_->older, nullptr));
    next = reinterpret_cast<char*>(newest_ + 1);
    bytes_ = static_cast<size_t>(end - next);
  }

  /// The size of the blocks that it holds.
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  struct alignas(16) Block {
    Block* older;
  };
  static constexpr size_t largest_step = size_t{256} * 1024;

  static void add_block(oort_arena* base, size_t size) noexcept {
    auto& self = *static_cast<OwnedArena*>(base);
    size = std::max(size, self.next_block_);
    self.next_block_ = std::min(size * 2, largest_step);
    self.newest_ =
        new (::operator new(sizeof(Block) + size + OORT_ARENA_PADDING)) Block{self.newest_};
    self.next = reinterpret_cast<char*>(self.newest_ + 1);
    self.end = self.next + size;
    self.bytes_ += size;
  }

  static void free_blocks(Block* block) {
    while (block != nullptr) ::operator delete(std::exchange(block, block->older));
  }

  Block* newest_ = nullptr;
  size_t next_block_;
  size_t bytes_ = 0;
};

/// A value with its own copy of all that it points to.
class OwnedValue {
 public:
  OwnedValue() = default;
  explicit OwnedValue(const Value& value) { assign(value); }
  OwnedValue(const OwnedValue& other) : OwnedValue(other.value_) {}
  OwnedValue(OwnedValue&&) noexcept = default;
  OwnedValue& operator=(OwnedValue other) noexcept {
    value_ = other.value_;
    memory_ = std::move(other.memory_);
    return *this;
  }
  ~OwnedValue() = default;

  /// `value` must not point into this one.
  void assign(const Value& value) {
    if (value.type < OORT_STRING) {
      value_ = value;
      return;
    }
    if (!memory_) memory_ = std::make_unique<OwnedArena>(0);
    memory_->reset();
    value_ = memory_->get().clone(value);
  }

  const Value& operator*() const { return value_; }
  const Value* operator->() const { return &value_; }

 private:
  Value value_;
  std::unique_ptr<OwnedArena> memory_;
};

/// Writes text of unknown length straight into an arena. Nothing else may allocate from that arena
/// between the first write and `finish`. Texts written in a row lie side by side where they fit.
class Writer {
 public:
  explicit Writer(Arena arena) : arena_(arena.abi()) {}

  /// Where at least `size` bytes may be written. Say how far you got with `advance_to`.
  [[nodiscard]] char* reserve(size_t size) {
    if (static_cast<size_t>(arena_->end - arena_->next) <= length_ + size) [[unlikely]] {
      const char* written = arena_->next;
      arena_->grow(arena_, 2 * length_ + size + 1);
      std::copy_n(written, length_, arena_->next);
    }
    return arena_->next + length_;
  }
  void advance_to(const char* position) { length_ = static_cast<size_t>(position - arena_->next); }

  void append(std::string_view text) {
    advance_to(std::copy(text.begin(), text.end(), reserve(text.size())));
  }
  void push_back(char character) {
    *reserve(1) = character;
    ++length_;
  }

  [[nodiscard]] size_t size() const { return length_; }
  void truncate(size_t size) { length_ = size; }

  /// Takes the text, and starts another.
  [[nodiscard]] std::string_view finish() {
    const std::string_view text(arena_->next, std::exchange(length_, 0));
    arena_->next += text.size();
    return text;
  }

 private:
  oort_arena* arena_;
  size_t length_ = 0;
};

}  // namespace oort
