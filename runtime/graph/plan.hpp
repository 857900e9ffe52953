#pragma once

#include "graph/rule.hpp"
#include "operators/output.hpp"
#include "operators/source.hpp"

namespace oort::graph {

/// A rule as operators that can run. It does no I/O and reads no clock, so the same passes always
/// give the same results. One thread at a time may use it.
class Plan {
 public:
  struct Inlet {
    Stream stream;
    operators::Source* source;
  };
  struct Outlet {
    std::string name;
    SinkNode sink;
    operators::Output* output;
  };

  /// Throws if the rule cannot work. `now` is what rule_start() gives.
  Plan(const Rule& rule, const host::Surroundings& surroundings, int64_t now);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  [[nodiscard]] const std::vector<Inlet>& inlets() const { return inlets_; }
  [[nodiscard]] const std::vector<Outlet>& outlets() const { return outlets_; }

  /// Ends a pass, after an inlet was fed, or none. The outlets then have its results.
  void settle(operators::Pass& pass);
  /// The processing time at which it needs a pass, even without input.
  [[nodiscard]] std::optional<int64_t> deadline(int64_t now) const;

  /// Results may point into this.
  [[nodiscard]] const std::shared_ptr<OwnedArena>& constants() const {
    return environment_.constants;
  }
  [[nodiscard]] bool may_block() const { return environment_.may_block; }

  [[nodiscard]] bool has_state() const {
    return std::ranges::any_of(environment_.stateful, &expr::Stateful::is_kept);
  }
  /// Equal for two plans if one can take the other's state.
  [[nodiscard]] const std::string& layout() const { return layout_; }
  void save(Packer& out) const;
  void restore(Unpacker& in);

 private:
  friend class Planner;

  expr::Environment environment_;
  std::vector<std::unique_ptr<operators::Operator>> operators_;  // Each after its inputs.
  std::vector<Inlet> inlets_;
  std::vector<Outlet> outlets_;
  std::string layout_;
};

}  // namespace oort::graph
