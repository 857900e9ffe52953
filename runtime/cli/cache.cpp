

#include "base/fail.hpp"
#include "base/log.hpp"
#include "cli/cache_report.hpp"
#include "cli/installation.hpp"
#include "engine/loop.hpp"

namespace oort::cli {
namespace {

using Part = cache::Owner::Part;

void record(store::DataFolder& data, const store::LogRecord& log) {
  data.update({&log, 1});
  data.update({});  // The first may have freed the space that it needed.
  if (!data.is_up_to_date()) fail("the change could not be written to {}", data.path().string());
}

/// Moves entries between logs. Each is on disk in its new place before it leaves the old.
class Mover {
 public:
  explicit Mover(store::DataFolder& data) : data_(data), spool_(loop_, &data, 0) {}

  /// `convert` gives the rows to append for an entry. Says how many entries were moved.
  template <class Convert>
  uint64_t move(const std::vector<store::StoredLog>& sources, store::StoredLog target,
                uint64_t most, Convert convert) {
    constexpr uint64_t entries_at_a_time = 4096;
    cache::Log to(spool_, std::move(target), {}, "cache", [] {});
    to.set_lagging(true);
    uint64_t moved = 0;
    for (store::StoredLog source : sources) {
      for_each_entry(data_, source, [&](const Entry& entry) {
        if (moved == most) return false;
        const auto memory = std::make_shared<OwnedArena>();
        to.append(convert(memory->get().clone(entry.letter), *memory), memory,
                  cache::holding(cache::Patience::waits));
        source.record.head = entry.end;
        if (++moved % entries_at_a_time == 0) commit(to, source.record);
        return true;
      });
      commit(to, source.record);
    }
    return moved;
  }

 private:
  void commit(const cache::Log& to, const store::LogRecord& from) {
    loop_.quit();
    loop_.run();
    if (to.unsaved_rows() > 0) fail("the entries could not be written, and are where they were");
    record(data_, from);
  }

  store::DataFolder& data_;
  engine::Loop loop_;
  cache::Spool spool_;
};

/// The sink's log of this part, or a new one.
store::StoredLog log_of(const StoredSink& sink, Part part) {
  for (const store::StoredLog& log : part == Part::backlog ? sink.backlogs : sink.dead_letters) {
    if (cache::Owner::unpack(log.record.owner).part == part) return log;
  }
  cache::Owner owner = sink.owner;
  owner.part = part;
  return {{0, owner.pack()}};
}

void skip(store::DataFolder& data, const StoredSink& sink, uint64_t count) {
  const auto as_letter = [](const Value& entry, Arena arena) {
    const Properties letter =
        Properties(entry).with("reason", Value::string("it was skipped by hand"));
    return arena.filled<ResultRow>(1, {arena.clone(letter.object())});
  };
  const uint64_t moved =
      Mover(data).move(sink.backlogs, log_of(sink, Part::dead_letters), count, as_letter);
  fmt::print("{} {}: {} skipped, and now dead letters\n", sink.owner.rule, sink.owner.sink, moved);
}

/// The rule's sink of this name, which may have nothing on disk yet.
StoredSink sink_named(const store::DataFolder& data, const std::string& rule,
                      const std::string& name) {
  for (const StoredSink& each : stored_sinks(data, rule, "")) {
    if (each.owner.sink == name && each.owner.part != Part::orphan) return each;
  }
  const auto saved = data.values().find(cache::sinks_key(rule));
  std::string names;
  for (const cache::Owner& sink :
       cache::unpack_sinks(saved != data.values().end() ? saved->second : "")) {
    if (sink.sink == name) return {sink};
    names += " " + sink.sink;
  }
  fail("rule {} has no sink {}; it has:{}", rule, name, names);
}

void replay(store::DataFolder& data, const StoredSink& sink, const CacheOptions& options) {
  if (std::ranges::all_of(sink.dead_letters,
                          [](const store::StoredLog& log) { return log.size() == 0; })) {
    return fmt::print("{} {}: no dead letters\n", sink.owner.rule, sink.owner.sink);
  }
  if (options.target.empty() && sink.owner.part == Part::orphan) {
    fail("rule {} no longer has the sink {}; name one that it has with --to", sink.owner.rule,
         sink.owner.sink);
  }
  const StoredSink target =
      sink_named(data, sink.owner.rule, options.target.empty() ? sink.owner.sink : options.target);
  const auto as_result = [](const Value& letter, Arena arena) {
    const auto rows = letter.find("rows").items();
    const auto result = arena.filled<ResultRow>(std::max<size_t>(rows.size(), 1));
    for (size_t index = 0; index < rows.size(); ++index)
      result[index] = {rows[index], index + 1 == rows.size()};
    return result;
  };
  const uint64_t moved = Mover(data).move(sink.dead_letters, log_of(target, Part::backlog),
                                          options.count.value_or(UINT64_MAX), as_result);
  fmt::print("{} {}: {} moved to the backlog of {}\n", sink.owner.rule, sink.owner.sink, moved,
             target.owner.sink);
}

void purge(store::DataFolder& data, const StoredSink& sink, bool dead_letters) {
  uint64_t count = 0;
  for (store::StoredLog log : dead_letters ? sink.dead_letters : sink.backlogs) {
    cache::Tally tally = cache::Tally::unpack(log.record.notes);
    tally.dropped += log.size();
    count += log.size();
    log.record.head += log.size();
    log.record.notes = tally.pack();
    record(data, log.record);
  }
  fmt::print("{} {}: {} {} deleted\n", sink.owner.rule, sink.owner.sink, count,
             dead_letters ? "dead letters" : "rows");
}

}  // namespace

int manage_cache(const CacheOptions& options) {
  const std::filesystem::path folder =
      options.data.empty() ? std::filesystem::path(load_configuration(options.config).store.path)
                           : options.data;
  if (!is_directory(folder))
    fail("there is no data folder {}; name one with --data", folder.string());
  store::DataFolder data(folder);
  const std::vector<StoredSink> sinks = stored_sinks(data, options.rule, options.sink);
  if (options.verb == "list") {
    list_cache(data, sinks, options.json);
  } else if (options.verb == "show" || options.verb == "export") {
    print_cache(data, sinks, options);
  } else if (options.verb == "skip") {
    if (sinks.size() != 1) fail("name the rule and the sink whose first result to skip");
    skip(data, sinks[0], options.count.value_or(1));
  } else if (options.verb == "replay") {
    for (const StoredSink& sink : sinks) replay(data, sink, options);
  } else {
    if (options.rule.empty() && !options.all) fail("name the rule to purge, or give --all");
    for (const StoredSink& sink : sinks) purge(data, sink, options.dead_letters);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw Error::from_errno("cannot write the output", OORT_INVALID);
  return EXIT_SUCCESS;
}

}  // namespace oort::cli
