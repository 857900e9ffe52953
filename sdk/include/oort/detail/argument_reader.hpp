#pragma once

#include <span>
#include <string>

#include "oort/abi/function.h"
#include "oort/error.hpp"
#include "oort/results.hpp"

namespace oort::detail {

inline bool is_null_or_empty(const Value& value) {
  return value.is_null() || ((value.is_array() || value.is_object()) && value.size == 0);
}

/// Hands one row's arguments to the parameters, left to right, and notes which did not fit.
class ArgumentReader {
 public:
  ArgumentReader(const oort_call& call, uint32_t row)
      : columns_(call.arguments, call.argument_count), row_(row), arena_(call.arena) {}

  /// Reads a call as the rule has it: its constants, and MISSING for all else.
  ArgumentReader(std::span<const oort_argument> arguments, Arena arena)
      : arena_(arena), bound_(arguments.data()) {
    const auto columns = arena.allocate<oort_column>(arguments.size());
    for (size_t index = 0; index < columns.size(); ++index) {
      columns[index] = {&arguments[index].constant, 0};
    }
    columns_ = columns;
  }

  [[nodiscard]] Arena arena() const { return arena_; }
  [[nodiscard]] size_t position() const { return position_; }
  [[nodiscard]] size_t remaining() const { return columns_.size() - position_; }
  /// The next argument as the rule has it, or null when reading a row.
  [[nodiscard]] const oort_argument* bound() const {
    return bound_ != nullptr ? bound_ + position_ : nullptr;
  }

  [[nodiscard]] const Value& peek() const { return Column(columns_[position_])[row_]; }
  const Value& next() { return Column(columns_[position_++])[row_]; }

  /// The argument just read is not what its parameter takes: either NULL, or a mistake.
  [[gnu::noinline]] void reject(const char* expected) {
    if (is_null_or_empty(argument(position_))) {
      saw_null_ = true;
    } else if (expected_ == nullptr) {
      expected_ = expected;
      mistake_ = position_;
    }
  }

  [[nodiscard]] bool saw_null() const { return saw_null_; }
  /// Sets `saw_null`, and gives what it was.
  bool exchange_null(bool saw_null) { return std::exchange(saw_null_, saw_null); }

  void throw_if_mistaken() const {
    if (expected_ != nullptr) [[unlikely]]
      throw_mistake();
  }

 private:
  [[nodiscard]] const Value& argument(size_t number) const {
    return Column(columns_[number - 1])[row_];
  }

  [[noreturn]] void throw_mistake() const {
    throw Error("argument " + std::to_string(mistake_) + " must be " + expected_ + ", not " +
                describe(argument(mistake_)));
  }

  std::span<const oort_column> columns_;
  uint32_t row_ = 0;
  bool saw_null_ = false;
  Arena arena_;
  const oort_argument* bound_ = nullptr;
  size_t position_ = 0;
  const char* expected_ = nullptr;
  size_t mistake_ = 0;  // Counted from 1.
};

}  // namespace oort::detail
