// Rows in memory, and the same rows as a page.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "base/result_row.hpp"
#include "store/disk.hpp"

namespace oort::cache {

using store::Position;

/// Consecutive entries of a log that were made together. It ends where a result ends.
struct Slice {
  /// The part from `position` on.
  [[nodiscard]] Slice from(Position position) const {
    Slice rest = *this;
    rest.first = position;
    if (!rows.empty()) rest.rows = rows.subspan(position - first);
    return rest;
  }

  Position first = 0;
  Position end = 0;
  std::span<const ResultRow> rows{};  // None if damage took them.
  uint64_t origin = 0;                // With the position, it makes a row's id.
  int64_t created = 0;
  std::shared_ptr<const void> memory{};  // Keeps the rows.
};

/// Takes slices from the front until the page has about `most_rows`, or is large enough.
store::Page pack_page(std::deque<Slice>& slices, size_t most_rows);

/// A page without data, or with data that does not read, gives one slice without rows.
std::vector<Slice> unpack_page(const store::PagePtr& page);

}  // namespace oort::cache
