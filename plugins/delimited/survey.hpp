// Finds a file's table among its first records: the delimiter, the header below any titles, and a
// column of row names.
//
// It looks no further than it must, so that the first row on a pipe seldom waits for others; and
// more records never change a verdict, so that it does not matter how the bytes arrive.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "config.hpp"

namespace delimited {

struct Sample {
  static constexpr size_t most_records = 32;

  struct Entry {
    std::string_view text;
    bool follows_blank;
  };
  std::vector<Entry> records;  // None is blank, and there is at least one.
  bool is_complete = false;    // No more will be added.
};

struct Table {
  /// The first column is dropped, and the header has a cell for it or lacks one.
  enum class RowNames : uint8_t { absent, under_header, beside_header };

  std::string_view delimiter;
  std::optional<size_t> header;  // Its place in the sample.
  RowNames row_names = RowNames::absent;
};

/// Nothing if it takes more records to tell. Throws if they can be read in two ways, naming the
/// setting that decides.
std::optional<Table> survey(const Sample& sample, std::span<const std::string_view> delimiters,
                            const Config& config);

}  // namespace delimited
