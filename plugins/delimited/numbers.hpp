// Which cells are numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "oort/value.hpp"

namespace delimited {

/// A number as JSON writes it, or with a plus or a bare point in front. What would not survive as
/// a number stays text: 007, +4930123456, and integers beyond 64 bits.
std::optional<oort::Value> plain_number(std::string_view text);

enum class Mark : uint8_t { unknown, point, comma };

/// What a cell says about the decimal mark of its file.
enum class Evidence : uint8_t { nothing, point, comma, point_or_thousands };
Evidence evidence_in(std::string_view text);

/// Whether it is a number under either mark.
bool looks_numeric(std::string_view text);

/// Reads numbers as spreadsheets write them, with a decimal comma or with thousands grouped.
struct Notation {
  /// Throws if the cell could be two numbers, and the file has not shown which.
  [[nodiscard]] std::optional<oort::Value> read(std::string_view text) const;

  Mark mark;
  bool is_declared;  // By the user, rather than seen in the file.
  std::string_view delimiter;
};

}  // namespace delimited
