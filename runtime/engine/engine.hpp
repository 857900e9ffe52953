#pragma once

#include "config/configuration.hpp"
#include "engine/running_rule.hpp"
#include "store/data_folder.hpp"

namespace oort::engine {

/// Runs some rules until their input ends and all is delivered, or until it is stopped.
class Engine {
 public:
  /// Without a data folder nothing outlasts the process, and a sink that fails ends the run.
  Engine(Loop& loop, const host::Surroundings& surroundings,
         const config::Configuration& configuration, store::DataFolder* data,
         decltype(Services::on_bad_row) on_bad_row);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Before adding rules: they will forget their state, and how far their files were read.
  void forget_progress() { services_.starts_afresh = true; }

  /// Throws if the rule cannot run, which then affects no other.
  void add(graph::Rule definition);

  /// Returns when the run is over.
  void run();
  /// Ends the run early, with nothing lost.
  void stop();

  /// Whether every source could be read, and all that was read is delivered or on disk.
  [[nodiscard]] bool succeeded() const;
  [[nodiscard]] bool was_stopped() const { return stopping_; }

  [[nodiscard]] const std::vector<std::unique_ptr<RunningRule>>& rules() const { return rules_; }
  template <class Visit>
  void for_each_feed(Visit visit) const {
    for (const auto& [key, entry] : feeds_) visit(*entry.feed);
  }

 private:
  struct FeedEntry {
    std::unique_ptr<Feed> feed;
    std::vector<RunningRule*> readers{};
    bool started = false;
    bool is_wanted = false;  // Although it may have no reader.
  };

  FeedEntry& feed_for(const graph::Plan::Inlet& inlet, const graph::Rule& rule);
  void record_owners(const std::vector<store::StoredLog>& logs);
  void review();
  void review_feed(FeedEntry& entry);

  const config::Configuration& configuration_;
  store::DataFolder* data_;
  Connections connections_;
  cache::Spool spool_;
  Task review_;
  Services services_;
  std::map<std::string, std::vector<store::StoredLog>> unclaimed_;  // By rule.
  std::map<std::string, FeedEntry> feeds_;
  std::vector<std::unique_ptr<RunningRule>> rules_;
  bool stopping_ = false;
};

}  // namespace oort::engine
