#pragma once

#include "graph/plan.hpp"

namespace oort::graph {

/// Turns each node of a rule's graph into operators, and checks that it fits its inputs.
class Planner {
 public:
  Planner(Plan& plan, const Rule& rule)
      : plan_(plan), environment_(plan.environment_), rule_(rule) {}

  void run();

 private:
  using Operator = operators::Operator;
  using Port = operators::Port;
  using Ports = std::vector<Port>;

  Port plan(const SourceNode& node, const Ports& inputs);
  Port plan(const WatermarkNode& node, const Ports& inputs);
  Port plan(const AnalyticNode& node, const Ports& inputs);
  Port plan(const FilterNode& node, const Ports& inputs);
  Port plan(const SwitchNode& node, const Ports& inputs);
  Port plan(const WindowNode& node, const Ports& inputs);
  Port plan(const JoinNode& node, const Ports& inputs);
  Port plan(const GroupNode& node, const Ports& inputs);
  Port plan(const OrderNode& node, const Ports& inputs);
  Port plan(const PickNode& node, const Ports& inputs);
  Port plan(const LimitNode& node, const Ports& inputs);
  Port plan(const RenameNode& node, const Ports& inputs);
  Port plan(const PluginNode& node, const Ports& inputs);
  Port plan(const SinkNode& node, const Ports& inputs);

  template <class Type, class... Arguments>
  Type* add(Arguments&&... arguments);

  /// One port for all the inputs, which must be rows if there are several.
  Port merged(const Ports& inputs);
  /// The same data, with open windows gathered until they close.
  Port whole(const Port& input);
  /// Windows, open or whole, or a refusal that says that `what` needs them.
  Port windows(const Port& input, std::string_view what);
  [[nodiscard]] bool needs_whole_window(const sql::Expressions& expressions) const;

  Plan& plan_;
  expr::Environment& environment_;
  const Rule& rule_;
  const Node* node_ = nullptr;
};

}  // namespace oort::graph
