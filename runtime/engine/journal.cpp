#include "engine/journal.hpp"

namespace oort::engine {

std::span<const ResultRow> to_journal(const Stimulus& stimulus, Arena arena) {
  const operators::SourceRows& rows = stimulus.rows;
  const auto entries = arena.allocate<ResultRow>(1 + rows.count);
  const std::array header{Value::integer(stimulus.now),
                          stimulus.inlet ? Value::unsigned_integer(*stimulus.inlet) : Value::null(),
                          Value::integer(rows.count)};
  entries[0] = {arena.array(header), rows.count == 0};
  for (uint32_t row = 0; row < rows.count; ++row) {
    const auto cells = arena.allocate<Value>(2 + rows.fields.size());
    cells[0] = rows.records[row];
    cells[1] = rows.metas[row];
    for (size_t field = 0; field < rows.fields.size(); ++field)
      cells[2 + field] = rows.fields[field][row];
    entries[1 + row] = {Value::array(cells), row + 1 == rows.count};
  }
  return entries;
}

Stimulus from_journal(std::span<const ResultRow>& rows, Arena arena) {
  const auto header = rows[0].row.items();
  const auto count = static_cast<uint32_t>(header[2].as.integer);
  const auto entries = rows.subspan(1, count);
  rows = rows.subspan(1 + count);
  if (count == 0) return {header[0].as.integer};

  const auto columns = arena.allocate<Column>(entries[0].row.size);
  for (size_t index = 0; index < columns.size(); ++index) {
    const auto cells = arena.allocate<Value>(count);
    std::ranges::transform(entries, cells.begin(),
                           [&](const ResultRow& entry) { return entry.row.items()[index]; });
    columns[index] = Column::of(cells.data());
  }
  return {header[0].as.integer,
          header[1].as.integer,
          {count, columns.subspan(2), columns[0], columns[1]}};
}

}  // namespace oort::engine
