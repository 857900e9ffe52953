#include "cli/stored_sinks.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

namespace oort::cli {
namespace {

using Part = cache::Owner::Part;

bool visit_slice(const cache::Slice& slice, Part part,
                 const std::function<bool(const Entry&)>& visit) {
  OwnedArena arena;
  std::vector<Value> rows;
  for (store::Position end = slice.first; const ResultRow& each : slice.rows) {
    ++end;
    if (!each.row.is_missing()) rows.push_back(each.row);
    if (!each.ends_result) continue;
    const Value letter =
        part == Part::dead_letters
            ? each.row
            : cache::letter(slice, end - std::max<size_t>(rows.size(), 1), rows,
                            part == Part::orphan ? "its sink was taken out of the rule" : "",
                            arena);
    if (!visit({end, letter})) return false;
    rows.clear();
  }
  return true;
}

}  // namespace

std::vector<StoredSink> stored_sinks(const store::DataFolder& data, const std::string& rule,
                                     const std::string& sink) {
  std::map<std::pair<std::string, std::string>, StoredSink> found;
  std::vector<std::string> names;
  for (const store::StoredLog& log : data.logs()) {
    const cache::Owner owner = cache::Owner::unpack(log.record.owner);
    if (owner.part == Part::journal) continue;
    names.push_back(owner.rule == rule ? owner.sink : owner.rule);
    if ((!rule.empty() && owner.rule != rule) || (!sink.empty() && owner.sink != sink)) continue;
    StoredSink& entry =
        found.try_emplace({owner.rule, owner.sink}, StoredSink{owner}).first->second;
    if (owner.part != Part::orphan) entry.owner = owner;
    auto& logs = owner.part <= Part::live ? entry.backlogs : entry.dead_letters;
    logs.insert(owner.part == Part::backlog ? logs.begin() : logs.end(), log);
  }
  if (found.empty() && !rule.empty()) {
    fail("nothing is cached for {}{}{}{}", rule, sink.empty() ? "" : " ", sink,
         suggestion(sink.empty() ? rule : sink, names));
  }
  std::vector<StoredSink> result;
  for (auto& [name, each] : found) result.push_back(std::move(each));
  return result;
}

void for_each_entry(store::DataFolder& data, const store::StoredLog& log,
                    const std::function<bool(const Entry&)>& visit) {
  constexpr size_t bytes_at_a_time = size_t{64} * 1024;
  const Part part = cache::Owner::unpack(log.record.owner).part;
  for (store::Position next = log.record.head; next < log.tail;) {
    const auto pages = data.read(log.record.id, next, bytes_at_a_time);
    if (pages.empty()) return;
    for (const store::PagePtr& page : pages) {
      for (const cache::Slice& slice : cache::unpack_page(page)) {
        if (slice.end > next && !visit_slice(slice.from(std::max(next, slice.first)), part, visit))
          return;
      }
      next = page->end;
    }
  }
}

}  // namespace oort::cli
