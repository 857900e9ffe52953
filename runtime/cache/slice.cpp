#include "cache/slice.hpp"

#include <algorithm>

#include "oort/pack.hpp"

namespace oort::cache {
namespace {

constexpr size_t ample_page_bytes = size_t{64} * 1024;

/// How many rows to take: whole results, and at least one.
size_t rows_to_take(std::span<const ResultRow> rows, size_t room) {
  size_t count = std::min(rows.size(), room);
  while (!rows[count - 1].ends_result) ++count;
  return count;
}

}  // namespace

store::Page pack_page(std::deque<Slice>& slices, size_t most_rows) {
  store::Page page;
  page.first = page.end = slices.front().first;
  OwnedArena arena(ample_page_bytes / 4);
  Packer out(arena);
  size_t whole_slices = 0;
  while (whole_slices < slices.size() && page.end - page.first < most_rows &&
         out.size() < ample_page_bytes) {
    Slice& slice = slices[whole_slices];
    const auto rows =
        slice.rows.first(rows_to_take(slice.rows, most_rows - (page.end - page.first)));
    const bool bundled = !std::ranges::all_of(rows, &ResultRow::ends_result);
    out.count(slice.origin);
    out.integer(slice.created);
    out.count(rows.size());
    out.count(bundled ? 1 : 0);
    for (const ResultRow& row : rows) {
      if (bundled) out.count(row.ends_result ? 1 : 0);
      out.row(row.row);
    }
    page.end += rows.size();
    if (page.end == slice.end) {
      ++whole_slices;
    } else {
      slice = slice.from(page.end);
    }
  }
  page.data = out.finish();
  slices.erase(slices.begin(), slices.begin() + static_cast<ptrdiff_t>(whole_slices));
  return page;
}

std::vector<Slice> unpack_page(const store::PagePtr& page) {
  struct Memory {
    explicit Memory(const store::PagePtr& source) : page(source), arena(source->data.size() * 4) {}
    store::PagePtr page;
    OwnedArena arena;
  };
  const auto memory = std::make_shared<Memory>(page);
  Unpacker in(page->data, memory->arena);
  std::vector<Slice> slices;
  try {
    for (Position next = page->first; next < page->end; next = slices.back().end) {
      Slice slice{.first = next, .origin = in.count(), .created = in.integer(), .memory = memory};
      const auto rows = memory->arena.get().allocate<ResultRow>(in.length());
      const bool bundled = in.count() != 0;
      for (ResultRow& row : rows) {
        row.ends_result = !bundled || in.count() != 0;
        row.row = in.row();
      }
      slice.rows = rows;
      slice.end = next + rows.size();
      slices.push_back(std::move(slice));
    }
  } catch (const Error&) {
    return {{page->first, page->end}};
  }
  return slices;
}

}  // namespace oort::cache
