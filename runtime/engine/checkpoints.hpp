// Makes a rule's state outlast a crash.
//
// A checkpoint is the plan's state, with the place in the input that it reflects: the sources'
// positions if all of them rewind, and otherwise a position in a journal of the rule's input. A
// restart takes the last checkpoint and runs the input after it again.
//
// Invariants:
// - A checkpoint is written only once all results from before it are delivered or on disk.
// - Input is acknowledged only once it is in the journal on disk, or in a written checkpoint.
#pragma once

#include "engine/feed.hpp"
#include "engine/journal.hpp"
#include "graph/plan.hpp"

namespace oort::engine {

class Checkpoints {
 public:
  struct Callbacks {
    std::function<void(const Stimulus&, std::shared_ptr<const void> memory)> replay;
    std::function<bool()> plan_is_free;
  };

  /// Restores the plan, if it can take what was saved. `feeds` are those of its inlets.
  Checkpoints(Services& services, const graph::Rule& rule, graph::Plan& plan,
              std::vector<Feed*> feeds, store::StoredLog journal, Callbacks callbacks);

  /// Runs the journal again, once.
  void begin_replay();
  /// Whether the journal has been run again, so that new input may come.
  [[nodiscard]] bool has_caught_up() const { return replayed_ >= replay_end_; }

  /// Call it before each pass. `arrival` is null if only time has passed.
  void note(const Stimulus& stimulus, const Arrival* arrival);
  /// The receipt for the results of a pass: it stands for `input` too.
  cache::Receipt receipt_for_results(const cache::Receipt& input);

  /// From now on, it saves each change at once.
  void hurry();
  [[nodiscard]] bool has_unsaved_state() const { return changed_ || writing_; }

 private:
  struct Snapshot;

  void restore(std::string_view saved);
  void replay();
  void schedule(Duration delay);
  void take();
  [[nodiscard]] bool is_reloaded(size_t inlet) const;

  Services& services_;
  std::string key_;
  std::string label_;
  graph::Plan& plan_;
  std::vector<Feed*> feeds_;
  Callbacks callbacks_;
  Duration interval_;
  bool continuous_;  // Or else only at a clean stop.
  bool journals_;
  Task replay_;
  Task take_;
  cache::Log journal_;
  cache::Position replayed_;
  cache::Position replay_end_;

  std::vector<std::string> positions_;
  std::shared_ptr<Snapshot>
      next_;  // It is written once its results, which hold `epoch_`, are safe.
  cache::Receipt epoch_;
  TimePoint not_before_;
  bool replaying_ = false;
  bool changed_ = false;
  bool writing_ = false;
  bool hurried_ = false;
};

}  // namespace oort::engine
