// Values as bytes, exactly: the one format of saved state and of rows on disk.
// docs/storage.md specifies it. Stored data depends on it, so it only ever gains tags.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "oort/arena.hpp"
#include "oort/error.hpp"

namespace oort {

namespace detail {

static_assert(std::endian::native == std::endian::little);

// A tag is the value's type, and these bits.
constexpr uint8_t tag_type_mask = 0x0F;
constexpr uint8_t tag_undeclared = 0x10;
constexpr uint8_t tag_repeated_keys = 0x20;

}  // namespace detail

/// Appends to an arena, as a Writer does.
class Packer {
 public:
  explicit Packer(Arena arena) : out_(arena) {}

  void count(uint64_t number) {
    char* next = out_.reserve(10);
    for (; number >= 0x80; number >>= 7U) *next++ = static_cast<char>(number | 0x80U);
    *next++ = static_cast<char>(number);
    out_.advance_to(next);
  }
  void integer(int64_t number) {
    count((static_cast<uint64_t>(number) << 1U) ^ (number < 0 ? ~uint64_t{0} : 0));
  }
  void real(double number) { out_.append({reinterpret_cast<const char*>(&number), sizeof number}); }
  void text(std::string_view bytes) {
    count(bytes.size());
    out_.append(bytes);
  }

  void value(const Value& value) {
    out_.push_back(
        static_cast<char>(value.type | (value.is_undeclared() ? detail::tag_undeclared : 0)));
    switch (value.type) {
      case OORT_MISSING:
      case OORT_NULL:
        return;
      case OORT_BOOL:
      case OORT_INT:
        return integer(value.as.integer);
      case OORT_UINT:
        return count(value.as.large);
      case OORT_FLOAT:
        return real(value.as.real);
      case OORT_TIME:
        integer(value.as.integer);
        return integer(value.offset_seconds());
      case OORT_ARRAY:
        count(value.size);
        for (const Value& item : value.items()) this->value(item);
        return;
      case OORT_OBJECT:
        count(value.size);
        for (const Member& member : value.members()) {
          text(member.name());
          this->value(member.value);
        }
        return;
      default:
        return text(value.text());
    }
  }

  /// As `value`, but leaves out keys that repeat those of the previous row, which must still exist.
  void row(const Value& row) {
    const auto same_key = [](const Member& left, const Member& right) {
      return left.key.size == right.key.size &&
             (left.key.data == right.key.data || left.name() == right.name());
    };
    if (!row.is_object()) return value(row);
    if (std::ranges::equal(row.members(), previous_, same_key)) {
      out_.push_back(OORT_OBJECT | detail::tag_repeated_keys);
      for (const Member& member : row.members()) value(member.value);
    } else {
      value(row);
    }
    previous_ = row.members();
  }

  [[nodiscard]] size_t size() const { return out_.size(); }
  [[nodiscard]] std::string_view finish() { return out_.finish(); }

 private:
  Writer out_;
  std::span<const Member> previous_;
};

/// Reads what a Packer wrote, call for call, and throws an Error if the bytes are not that.
/// Values point into the bytes and into the arena.
class Unpacker {
 public:
  Unpacker(std::string_view bytes, Arena arena) : rest_(bytes), arena_(arena) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  uint64_t count() {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint8_t part = byte();
      number |= uint64_t{part & 0x7FU} << shift;
      if (part < 0x80) return number;
    }
    damaged();
  }
  int64_t integer() {
    const uint64_t bits = count();
    return static_cast<int64_t>((bits >> 1U) ^ (~(bits & 1U) + 1));
  }
  double real() {
    double number = 0;
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  }
  std::string_view text() { return take(count()); }

  /// A count of things that follow, each of which takes at least a byte.
  size_t length() {
    const uint64_t number = count();
    if (number > rest_.size()) damaged();
    return number;
  }

  Value value() { return tagged(byte(), 0); }

  Value row() {
    const uint8_t tag = byte();
    if (tag != (OORT_OBJECT | detail::tag_repeated_keys)) {
      const Value row = tagged(tag, 0);
      if (row.is_object()) previous_ = row.members();
      return row;
    }
    const std::span<Member> members = arena_.copy(previous_);
    for (Member& member : members) member.value = tagged(byte(), 1);
    return Value::object(members);
  }

 private:
  // Functions may wrap a value that is already as deep as a codec allows.
  static constexpr int deepest = 8 * OORT_MAX_NESTING;

  [[noreturn]] static void damaged() { throw Error("stored data is damaged"); }

  std::string_view take(uint64_t size) {
    if (size > rest_.size()) damaged();
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }
  uint8_t byte() { return static_cast<uint8_t>(take(1)[0]); }

  Value tagged(uint8_t tag, int depth) {
    if (depth > deepest) damaged();
    const uint16_t flags = (tag & detail::tag_undeclared) != 0 ? OORT_VALUE_UNDECLARED : 0;
    switch (tag & detail::tag_type_mask) {
      case OORT_MISSING:
        return {};
      case OORT_NULL:
        return Value::null();
      case OORT_BOOL:
        return Value::boolean(integer() != 0);
      case OORT_INT:
        return Value::integer(integer(), flags);
      case OORT_UINT:
        return Value::unsigned_integer(count(), flags);
      case OORT_FLOAT:
        return Value::real(real());
      case OORT_TIME: {
        const int64_t microseconds = integer();
        return Value::time(microseconds, static_cast<int32_t>(integer()));
      }
      case OORT_STRING:
        return Value::string(text());
      case OORT_BYTES:
        return Value::bytes(text());
      case OORT_ERROR:
        return Value::error(text());
      case OORT_ARRAY: {
        const std::span<Value> items = arena_.allocate<Value>(length());
        for (Value& item : items) item = tagged(byte(), depth + 1);
        return Value::array(items);
      }
      case OORT_OBJECT: {
        const std::span<Member> members = arena_.allocate<Member>(length());
        for (Member& member : members) {
          member.key = lend(text());
          member.value = tagged(byte(), depth + 1);
        }
        return Value::object(members);
      }
      default:
        damaged();
    }
  }

  std::string_view rest_;
  Arena arena_;
  std::span<const Member> previous_;
};

}  // namespace oort
