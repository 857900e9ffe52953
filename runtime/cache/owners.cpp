#include "cache/owners.hpp"

#include <algorithm>

#include "oort/pack.hpp"

namespace oort::cache {
namespace {

using Part = Owner::Part;

/// The logs that one sink had.
struct Former {
  Owner owner;
  StoredOutbox logs{};
  bool taken = false;
};

store::StoredLog& part_of(StoredOutbox& outbox, Part part) {
  return part == Part::backlog ? outbox.backlog
         : part == Part::live  ? outbox.live
                               : outbox.dead_letters;
}

void assign(store::StoredLog& log, Owner owner, Part part) {
  owner.part = part;
  log.record.owner = owner.pack();
}

std::vector<Former> formers_of(const std::vector<store::StoredLog>& stored,
                               const std::vector<Owner>& sinks) {
  std::vector<Former> formers;
  for (const store::StoredLog& log : stored) {
    Owner owner = Owner::unpack(log.record.owner);
    const Part part = std::exchange(owner.part, Part::backlog);
    if (part == Part::journal || part == Part::orphan) continue;
    auto former = std::ranges::find_if(formers, [&](Former& each) {
      return each.owner == owner && part_of(each.logs, part).record.id == 0;
    });
    if (former == formers.end()) former = formers.insert(former, {owner});
    part_of(former->logs, part) = log;
  }
  for (const Owner& sink : sinks) {
    if (std::ranges::none_of(formers,
                             [&](const Former& each) { return each.owner.sink == sink.sink; }))
      formers.push_back({sink});
  }
  std::ranges::sort(formers, {}, [](const Former& each) { return each.owner.sink; });
  return formers;
}

}  // namespace

std::string sinks_key(const std::string& rule) { return "sinks/" + rule; }

std::string pack_sinks(const std::vector<Owner>& sinks) {
  OwnedArena arena;
  Packer out(arena);
  for (const Owner& sink : sinks) out.text(sink.pack());
  return std::string(out.finish());
}

std::vector<Owner> unpack_sinks(std::string_view bytes) {
  OwnedArena arena;
  std::vector<Owner> sinks;
  for (Unpacker in(bytes, arena); !in.at_end();) sinks.push_back(Owner::unpack(in.text()));
  return sinks;
}

std::string Owner::pack() const {
  OwnedArena arena;
  Packer out(arena);
  out.text(rule);
  out.text(sink);
  out.count(named ? 1 : 0);
  out.text(type);
  out.count(address);
  out.count(static_cast<uint64_t>(part));
  return std::string(out.finish());
}

Owner Owner::unpack(std::string_view bytes) {
  if (bytes.empty()) return {.rule = "?", .sink = "?", .part = Part::orphan};
  OwnedArena arena;
  Unpacker in(bytes, arena);
  return {std::string(in.text()),
          std::string(in.text()),
          in.count() != 0,
          std::string(in.text()),
          in.count(),
          static_cast<Part>(in.count())};
}

RuleLogs match_logs(const std::string& rule, const std::vector<Owner>& sinks,
                    const std::vector<store::StoredLog>& stored,
                    const std::vector<Owner>& former_sinks) {
  RuleLogs result{std::vector<StoredOutbox>(sinks.size()), {}, {}};
  std::vector<Former> formers = formers_of(stored, former_sinks);
  const auto journal = std::ranges::find(stored, Part::journal, [](const store::StoredLog& log) {
    return Owner::unpack(log.record.owner).part;
  });
  if (journal != stored.end()) result.journal = *journal;

  std::vector<bool> matched(sinks.size());
  const auto match = [&](auto fits) {
    for (size_t index = 0; index < sinks.size(); ++index) {
      const auto former = std::ranges::find_if(formers, [&](const Former& each) {
        return !matched[index] && !each.taken && fits(each.owner, sinks[index]);
      });
      if (former == formers.end()) continue;
      matched[index] = former->taken = true;
      result.outboxes[index] = former->logs;
    }
  };
  const auto alike = [](const Owner& was, const Owner& is) {
    return was.type == is.type && !was.named;
  };
  match([](const Owner& was, const Owner& is) {
    return was == is || (is.named && was.sink == is.sink);
  });
  match([&](const Owner& was, const Owner& is) {
    return alike(was, is) && was.address == is.address;
  });
  match([&](const Owner& was, const Owner& is) { return alike(was, is) && was.sink == is.sink; });
  match([&](const Owner& was, const Owner& is) { return alike(was, is) && !is.named; });

  for (size_t index = 0; index < sinks.size(); ++index) {
    for (const Part part : {Part::backlog, Part::live, Part::dead_letters}) {
      assign(part_of(result.outboxes[index], part), sinks[index], part);
    }
  }
  assign(result.journal, {rule}, Part::journal);
  for (Former& former : formers) {
    for (store::StoredLog* log : {&former.logs.backlog, &former.logs.live}) {
      if (former.taken || log->record.id == 0) continue;
      assign(*log, former.owner, Part::orphan);
      result.orphans.push_back(*log);
    }
  }
  return result;
}

}  // namespace oort::cache
