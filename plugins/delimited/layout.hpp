#pragma once

#include <span>
#include <string_view>

#include "numbers.hpp"
#include "oort/arena.hpp"

namespace delimited {

/// What the splitter has learnt about a file, on its way to the decoder. It owns nothing.
struct Layout {
  [[nodiscard]] oort::Value to_value(oort::Arena arena) const {
    using oort::Value;
    return arena.array(std::array{Value::string(delimiter), Value::array(header),
                                  Value::unsigned_integer(least_cells), Value::boolean(row_names),
                                  Value::integer(static_cast<int64_t>(mark)),
                                  Value::unsigned_integer(mark_line)});
  }

  static Layout from(const oort::Value& value) {
    const std::span<const oort::Value> parts = value.items();
    return {parts[0].text(),
            parts[1].items(),
            static_cast<size_t>(parts[2].as.integer),
            parts[3].is_true(),
            static_cast<Mark>(parts[4].as.integer),
            static_cast<uint64_t>(parts[5].as.integer)};
  }

  std::string_view delimiter;
  std::span<const oort::Value> header{};  // Distinct names, without one for the row names.
  size_t least_cells = 0;                 // Columns past these may be left out of a row.
  bool row_names = false;
  Mark mark = Mark::unknown;
  uint64_t mark_line = 0;  // Where the mark was first seen. Earlier rows are read without it.
};

}  // namespace delimited
