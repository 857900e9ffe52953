#include "graph/plan.hpp"

#include <fmt/core.h>

#include "graph/planner.hpp"

namespace oort::graph {

namespace {

/// All that decides what state a plan has, and what that state means. Sinks do not.
std::string layout_of(const Rule& rule, const std::vector<Plan::Inlet>& inlets) {
  const bool sends_late = !rule.options.late_topic.empty();
  std::string layout =
      fmt::format("{} {} {}\n", rule.options.event_time, sends_late, rule.options.send_meta);
  Graph graph = rule.graph;
  for (Node& node : graph.nodes) {
    if (const auto* plugin = std::get_if<PluginNode>(&node.kind))
      layout += to_json(plugin->properties.object());
    if (std::holds_alternative<SinkNode>(node.kind)) node = {"", SinkNode(), node.inputs};
  }
  // The actions of a SQL rule all read the same, so one more or less changes nothing.
  while (graph.from_sql && graph.nodes.back().name.empty()) graph.nodes.pop_back();
  layout += describe(graph);
  for (const Plan::Inlet& inlet : inlets) {
    const Stream::Config& config = inlet.stream.config;
    layout += fmt::format("{} {} {} {} {} {} {}", to_json(inlet.stream.options.find("datasource")),
                          inlet.stream.is_table, config.kind, config.key, config.timestamp,
                          inlet.source->wants_record(), inlet.source->wants_meta());
    for (const operators::Source::Field& field : inlet.source->fields())
      layout += fmt::format(",{}:{}", field.name, field.declared);
  }
  return layout;
}

}  // namespace

Plan::Plan(const Rule& rule, const host::Surroundings& surroundings, int64_t now)
    : environment_(surroundings, rule.id, now) {
  Planner(*this, rule).run();
  layout_ = layout_of(rule, inlets_);
}

void Plan::settle(operators::Pass& pass) {
  for (const auto& each : operators_) each->settle(pass);
}

std::optional<int64_t> Plan::deadline(int64_t now) const {
  std::optional<int64_t> earliest;
  if (environment_.stateful.empty()) return earliest;
  for (const auto& each : operators_) {
    if (const auto due = each->deadline(now)) earliest = std::min(*due, earliest.value_or(*due));
  }
  return earliest;
}

void Plan::save(Packer& out) const {
  for (const expr::Stateful* part : environment_.stateful) part->save(out);
}

void Plan::restore(Unpacker& in) {
  for (expr::Stateful* part : environment_.stateful) part->restore(in);
}

}  // namespace oort::graph
