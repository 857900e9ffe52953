#include "cli/cache_report.hpp"

#include <fmt/core.h>

#include <chrono>

#include "base/document.hpp"
#include "cli/table.hpp"
#include "oort/text.hpp"

namespace oort::cli {
namespace {

Value summary(store::DataFolder& data, const StoredSink& sink, Arena arena) {
  using namespace std::chrono;
  uint64_t depth = 0;
  uint64_t bytes = 0;
  uint64_t dead = 0;
  cache::Tally sum;
  std::optional<int64_t> oldest;
  for (const store::StoredLog& log : sink.dead_letters) dead += log.size();
  for (const store::StoredLog& log : sink.backlogs) {
    const cache::Tally tally = cache::Tally::unpack(log.record.notes);
    depth += log.size();
    bytes += log.bytes;
    sum = {sum.dropped + tally.dropped, sum.lost + tally.lost, sum.resent + tally.resent,
           sum.last_error + tally.last_error};
    for_each_entry(data, log, [&](const Entry& first) {
      const int64_t created = first.letter.find("created").as.integer;
      oldest = std::min(created, oldest.value_or(created));
      return false;
    });
  }
  const int64_t now = duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
  const auto count = [](uint64_t number) { return Value::unsigned_integer(number); };
  return arena.object(
      {{"rule", arena.string(sink.owner.rule)},
       {"sink", arena.string(sink.owner.sink)},
       {"depth", count(depth)},
       {"bytes", count(bytes)},
       {"ageSeconds", oldest ? Value::integer((now - *oldest) / 1000) : Value::null()},
       {"deadLetters", count(dead)},
       {"resent", count(sum.resent)},
       {"dropped", count(sum.dropped)},
       {"lost", count(sum.lost)},
       {"lastError", arena.string(sum.last_error)}});
}

}  // namespace

void list_cache(store::DataFolder& data, const std::vector<StoredSink>& sinks, bool json) {
  OwnedArena arena;
  std::vector<Value> summaries;
  for (const StoredSink& sink : sinks) summaries.push_back(summary(data, sink, arena));
  if (json) return fmt::print("{}\n", to_json(Value::array(summaries)));
  if (sinks.empty()) return fmt::print("Nothing is cached.\n");
  Table table{{"RULE", "SINK", "ROWS", "BYTES", "AGE (S)", "DEAD", "RESENT", "DROPPED", "LOST",
               "LAST ERROR"}};
  for (const Value& each : summaries) {
    auto& row = table.emplace_back();
    for (const Member& member : each.members())
      row.emplace_back(to_text(member.value, arena).value_or("-"));
  }
  print_table(table);
}

void print_cache(store::DataFolder& data, const std::vector<StoredSink>& sinks,
                 const CacheOptions& options) {
  constexpr uint64_t shown_by_default = 10;
  const bool exports = options.verb == "export";
  for (const StoredSink& sink : sinks) {
    uint64_t left = options.count.value_or(exports ? UINT64_MAX : shown_by_default);
    const auto print = [&](const Entry& entry) {
      if (left == 0) return false;
      std::vector<Member> shown{{"rule", Value::string(sink.owner.rule)},
                                {"sink", Value::string(sink.owner.sink)}};
      shown.insert(shown.end(), entry.letter.members().begin(), entry.letter.members().end());
      const Value whole = Value::object(shown);
      for (const Value& line : exports ? entry.letter.find("rows").items() : std::span(&whole, 1))
        fmt::print("{}\n", to_json(line));
      return --left > 0;
    };
    for (const store::StoredLog& log : options.dead_letters ? sink.dead_letters : sink.backlogs)
      for_each_entry(data, log, print);
  }
}

}  // namespace oort::cli
