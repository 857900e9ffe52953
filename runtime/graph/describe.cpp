#include <fmt/core.h>

#include <array>

#include "graph/graph.hpp"

namespace oort::graph {
namespace {

template <class Items, class Show>
std::string listed(const Items& items, Show show) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + show(item);
  return text;
}

std::string listed(const sql::Expressions& expressions) {
  return listed(expressions, [](const sql::ExpressionPtr& each) { return to_text(*each); });
}

std::string text_of(const sql::SelectItem& item) {
  const sql::Expression& shown = item.expression->kind == sql::Kind::alias && !item.alias.empty()
                                     ? *item.expression->operands[0]
                                     : *item.expression;
  std::string text = to_text(shown);
  if (!item.except.empty()) text += " EXCEPT(" + listed(item.except, std::identity()) + ")";
  if (!item.replace.empty()) text += " REPLACE(" + listed(item.replace, &text_of) + ")";
  return text + (item.alias.empty() ? "" : " AS " + item.alias) +
         (item.invisible ? " INVISIBLE" : "");
}

struct Describer {
  std::string operator()(const SourceNode& node) const {
    return fmt::format("read {} from {}", node.stream.name, node.stream.config.type);
  }
  std::string operator()(const WatermarkNode& /*node*/) const { return "order by event time"; }
  std::string operator()(const AnalyticNode& /*node*/) const {
    return "work out analytic functions";
  }
  std::string operator()(const FilterNode& node) const {
    return "keep " + to_text(*node.condition);
  }
  std::string operator()(const SwitchNode& node) const {
    return "switch on " + listed(node.cases) +
           (node.stop_at_first_match ? ", first match alone" : "");
  }
  std::string operator()(const WindowNode& node) const {
    const sql::Over& over = node.window.over;
    return kind_of(node) + (over.partition.empty() ? "" : ", for each " + listed(over.partition)) +
           (over.when ? ", when " + to_text(*over.when) : "");
  }
  static std::string kind_of(const WindowNode& node) {
    constexpr std::array names{"tumbling", "hopping", "sliding", "session", "count", "state"};
    const sql::Window& window = node.window;
    const char* name = names.at(static_cast<size_t>(window.type));
    if (window.type == sql::Window::Type::state)
      return "state window on " + listed(window.conditions);
    const char* unit = window.type == sql::Window::Type::count ? "rows" : "ms";
    return fmt::format(
        "{} window of {} {}{}", name, window.length, unit,
        window.interval > 0 ? fmt::format(", interval {} {}", window.interval, unit) : "");
  }
  std::string operator()(const JoinNode& node) const {
    return node.from + " " + listed(node.joins, [](const sql::Join& join) {
             constexpr std::array names{"inner", "left", "right", "full", "cross"};
             return fmt::format("{} join {}{}", names.at(static_cast<size_t>(join.type)),
                                join.relation.label(), join.on ? " on " + to_text(*join.on) : "");
           });
  }
  std::string operator()(const GroupNode& node) const {
    return node.keys.empty() ? "aggregate" : "aggregate by " + listed(node.keys);
  }
  std::string operator()(const OrderNode& node) const {
    return "sort by " + listed(node.keys, [](const sql::SortKey& key) {
             return to_text(*key.expression) + (key.descending ? " DESC" : "");
           });
  }
  std::string operator()(const PickNode& node) const {
    return (node.aggregates ? "aggregate and select " : "select ") + listed(node.items, &text_of);
  }
  std::string operator()(const LimitNode& node) const {
    return fmt::format("at most {} rows", node.count);
  }
  std::string operator()(const RenameNode& node) const { return "as " + node.label; }
  std::string operator()(const PluginNode& node) const { return "run " + node.type; }
  std::string operator()(const SinkNode& node) const { return "send to " + node.type; }
};

}  // namespace

std::string describe(const Graph& graph) {
  std::string text;
  for (const Node& node : graph.nodes) {
    const std::string inputs =
        listed(node.inputs, [&](const Edge& edge) { return graph.nodes[edge.node].name; });
    text += fmt::format("{}{}{}: {}\n", node.name, inputs.empty() ? "" : " <- ", inputs,
                        std::visit(Describer(), node.kind));
  }
  return text;
}

}  // namespace oort::graph
