#pragma once

#include <deque>

#include "engine/checkpoints.hpp"
#include "engine/sink.hpp"

namespace oort::engine {

/// A rule's plan, between its feeds and its sinks. A pass runs on the loop, in the call that
/// brought the input; unless the plan may block, when passes take turns on the pool.
class RunningRule {
 public:
  /// Throws if the rule cannot work. Nothing outside is touched until `open`.
  RunningRule(Services& services, graph::Rule rule, const Properties& cache_defaults);

  [[nodiscard]] const graph::Rule& definition() const { return rule_; }
  [[nodiscard]] const graph::Plan& plan() const { return plan_; }
  [[nodiscard]] const std::vector<std::unique_ptr<Sink>>& sinks() const { return sinks_; }

  /// Takes up its logs and its state, and reads `feeds`: one for each inlet. Gives back the logs
  /// whose owners may have changed.
  std::vector<store::StoredLog> open(std::vector<Feed*> feeds,
                                     const std::vector<store::StoredLog>& logs);
  void start();

  /// Says whether a feed may start yet. Tables from files come first, and then the journal.
  [[nodiscard]] bool prepare_for(const Feed& feed);

  /// No more input will come, although it has not ended. State and backlogs are kept.
  void stop();
  [[nodiscard]] bool is_closed() const;
  [[nodiscard]] bool has_unsaved_state() const;

  /// Lets go of every receipt, so that feeds can be destroyed.
  void release();

  [[nodiscard]] uint64_t bad_rows() const { return bad_rows_; }
  [[nodiscard]] uint64_t late_rows() const { return late_rows_; }

 private:
  struct Job {
    Stimulus stimulus;
    Arrival arrival{};
    std::shared_ptr<const void> memory{};  // Of a stimulus from the journal.
    std::optional<size_t> ended_inlet{};
    bool final = false;
  };
  struct Run;

  void on_rows(size_t inlet, Arrival arrival);
  void on_end(size_t inlet, bool complete);
  void submit(Job job);
  void run_next();
  void compute(Run& run);
  void conclude(const std::shared_ptr<Run>& run);
  void hand_over(const std::shared_ptr<Run>& run, size_t sink, const cache::Receipt& receipt);
  void on_timer();
  void wind_down();

  Services& services_;
  graph::Rule rule_;
  graph::Plan plan_;
  std::vector<std::unique_ptr<Sink>> sinks_;
  std::vector<Feed*> feeds_;
  std::unique_ptr<Checkpoints> checkpoints_;
  std::deque<Job> waiting_;
  Task timer_;
  size_t open_streams_ = 0;
  bool busy_ = false;
  bool input_failed_ = false;
  bool input_is_over_ = false;
  bool stopping_ = false;
  uint64_t bad_rows_ = 0;
  uint64_t late_rows_ = 0;
  Throttle late_warnings_;
};

}  // namespace oort::engine
