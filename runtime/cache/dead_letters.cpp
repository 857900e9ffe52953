#include "cache/dead_letters.hpp"

#include "base/log.hpp"

namespace oort::cache {

Value letter(const Slice& slice, Position first, std::span<const Value> rows,
             std::string_view reason, Arena arena) {
  const Value members =
      arena.object({{"id", arena.string(fmt::format("{:016x}{:016x}", slice.origin, first))},
                    {"created", Value::integer(slice.created)},
                    {"rows", arena.array(rows)},
                    {"reason", arena.string(reason)}});
  return Value::object(members.members().first(reason.empty() ? 3 : 4));
}

DeadLetters::DeadLetters(Spool& spool, store::StoredLog stored, bool use_disk, uint64_t most,
                         const std::string& label)
    : scheduler_(spool.scheduler()),
      label_(label),
      log_(spool, std::move(stored),
           {.use_disk = use_disk,
            .waits_at_floor = false,
            .memory_rows = 1,
            .max_rows = most,
            .max_bytes = uint64_t{256} << 20U},
           label + ": dead letters", [] {}) {
  log_.set_lagging(true);
}

void DeadLetters::take(Log& from, Position first, Position end, std::string_view reason) {
  const auto memory = std::make_shared<OwnedArena>();
  const Arena arena = *memory;
  std::vector<ResultRow> letters;
  std::vector<Value> rows;
  for (Position position = std::max(first, from.head()); position < end;) {
    const Slice slice = from.read(position).value();
    for (; position < std::min(end, slice.end) && !slice.rows.empty(); ++position) {
      const ResultRow& row = slice.rows[position - slice.first];
      if (!row.row.is_missing()) rows.push_back(arena.clone(row.row));
      if (rows.empty() || (!row.ends_result && position + 1 < end)) continue;
      letters.push_back({letter(slice, position + 1 - rows.size(), rows, reason, arena)});
      rows.clear();
    }
    position = slice.end;
  }
  if (letters.empty()) return;
  taken_ += letters.size();
  if (log_.is_durable()) {
    log_.append(arena.copy<ResultRow>(letters), memory, from.pin(first, end));
    log_.review();  // So that no later page of `from` reaches the disk before it.
  }
  if (warnings_.allow(scheduler_.now())) {
    log::warning("{}: a message {}: {}; {} so far", label_,
                 log_.is_durable() ? "became a dead letter" : "was given up", reason, taken_);
  }
}

}  // namespace oort::cache
