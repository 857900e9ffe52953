#include "engine/engine.hpp"

#include "base/fail.hpp"
#include "base/log.hpp"

namespace oort::engine {

Engine::Engine(Loop& loop, const host::Surroundings& surroundings,
               const config::Configuration& configuration, store::DataFolder* data,
               decltype(Services::on_bad_row) on_bad_row)
    : configuration_(configuration),
      data_(data),
      connections_(loop, surroundings),
      spool_(loop, data,
             data != nullptr ? configuration.store.free_floor.value_or(data->usual_floor()) : 0),
      review_(loop, [this] { review(); }),
      services_{loop,
                surroundings,
                connections_,
                spool_,
                data != nullptr ? data->take_values() : store::Values(),
                [this] { review_.soon(); },
                std::move(on_bad_row)} {
  spool_.on_idle([this] { review_.soon(); });
  if (data == nullptr) return;
  for (store::StoredLog& log : data->logs()) {
    unclaimed_[cache::Owner::unpack(log.record.owner).rule].push_back(std::move(log));
  }
}

Engine::~Engine() {
  // Receipts that are let go now must not be taken for delivery.
  spool_.shut();
  for (const auto& rule : rules_) rule->release();
}

void Engine::add(graph::Rule definition) {
  const std::string id = definition.id;
  if (std::ranges::any_of(rules_, [&](const auto& rule) { return rule->definition().id == id; })) {
    fail("another rule has this id");
  }
  auto rule =
      std::make_unique<RunningRule>(services_, std::move(definition), configuration_.sink_defaults);
  std::vector<FeedEntry*> entries;
  std::vector<Feed*> feeds;
  try {
    for (const graph::Plan::Inlet& inlet : rule->plan().inlets()) {
      entries.push_back(&feed_for(inlet, rule->definition()));
      feeds.push_back(entries.back()->feed.get());
    }
    if (!rule->definition().triggered)
      return log::info("rule {} is not triggered, and does not run", id);
    record_owners(rule->open(feeds, unclaimed_[id]));
  } catch (const Error&) {
    // A rule that is broken was not stopped by its user, so its session must stay.
    for (FeedEntry* entry : entries) entry->is_wanted = true;
    throw;
  }
  unclaimed_.erase(id);
  for (FeedEntry* entry : entries) entry->readers.push_back(rule.get());
  rules_.push_back(std::move(rule));
}

Engine::FeedEntry& Engine::feed_for(const graph::Plan::Inlet& inlet, const graph::Rule& rule) {
  const graph::Stream& stream = inlet.stream;
  const std::string own_key = rule.id + "/" + stream.name;
  const std::string shared_key = stream.is_inline ? own_key : stream.name;
  for (const std::string& key : {shared_key, own_key}) {
    if (const auto found = feeds_.find(key); found != feeds_.end()) return found->second;
  }
  return within("stream " + stream.name, [&]() -> FeedEntry& {
    const Properties properties =
        configuration_.source_properties(stream.config.type, stream.config.conf_key,
                                         stream.config.extra, stream.options_for_plugins());
    // Only an instance can say whether it is live, and it must be told whom it serves.
    auto feed = std::make_unique<Feed>(services_, stream, properties, shared_key, "");
    if (feed->is_live() || stream.config.shared) return feeds_[shared_key] = {std::move(feed)};
    feed.reset();
    feed = std::make_unique<Feed>(services_, stream, properties, own_key, rule.id);

    return feeds_[own_key] = {std::move(feed)};
  });
}

void Engine::record_owners(const std::vector<store::StoredLog>& logs) {
  for (const store::StoredLog& each : logs) {
    data_->update({&each.record, 1});
    const cache::Owner owner = cache::Owner::unpack(each.record.owner);
    if (each.size() == 0 || owner.part != cache::Owner::Part::orphan) continue;
    log::warning("rule {} no longer has the sink {}, whose {} rows are now dead letters",
                 owner.rule, owner.sink, each.size());
  }
}

void Engine::run() {
  for (const auto& [rule, logs] : unclaimed_) {
    uint64_t rows = 0;
    for (const store::StoredLog& log : logs) rows += log.size();
    if (rows > 0) log::info("rule {} is not running; its {} cached rows are kept", rule, rows);
  }
  for (const auto& rule : rules_) rule->start();
  review_.soon();
  services_.loop.run();
}

void Engine::stop() {
  if (std::exchange(stopping_, true)) return;
  for (auto& [key, entry] : feeds_) entry.feed->stop();
  for (const auto& rule : rules_) rule->stop();
  review_.soon();
}

void Engine::review_feed(FeedEntry& entry) {
  Feed& feed = *entry.feed;
  if (!entry.started && entry.readers.empty()) {
    entry.started = true;
    if (!entry.is_wanted && !stopping_) feed.retire();
  } else if (!entry.started) {
    entry.started = std::ranges::count_if(entry.readers, [&](RunningRule* rule) {
                      return !rule->prepare_for(feed);
                    }) == 0;
    if (entry.started) feed.start();
  } else if (!entry.readers.empty() &&
             std::ranges::all_of(entry.readers, &RunningRule::is_closed) && !stopping_) {
    feed.dismiss();
  }
}

void Engine::review() {
  for (const auto& rule : rules_) {
    for (const auto& sink : rule->sinks()) {
      if (data_ == nullptr && sink->outbox().has_failed()) stop();
    }
  }
  for (auto& [key, entry] : feeds_) review_feed(entry);
  if (!std::ranges::all_of(rules_, &RunningRule::is_closed) || !spool_.is_idle()) return;
  // With nothing left to run or to write, what is still not safe never will be.
  if (services_.loop.has_ready()) return review_.soon();
  for (auto& [key, entry] : feeds_) {
    if (!entry.readers.empty() || stopping_) entry.feed->abandon();
  }
  const auto is_closed = [](const auto& entry) { return entry.second.feed->is_closed(); };
  if (spool_.is_idle() && std::ranges::all_of(feeds_, is_closed)) services_.loop.quit();
}

bool Engine::succeeded() const {
  bool all_safe = true;
  for (const auto& rule : rules_) {
    all_safe = all_safe && !rule->has_unsaved_state();
    for (const auto& sink : rule->sinks())
      all_safe = all_safe && sink->outbox().counters().unsaved == 0;
  }
  return all_safe && std::ranges::none_of(
                         feeds_, [](const auto& entry) { return entry.second.feed->has_failed(); });
}

}  // namespace oort::engine
