#include "graph/plan.hpp"

#include "graph/planner.hpp"

namespace oort::graph {

Plan::Plan(const Rule& rule, const host::Surroundings& surroundings, int64_t now)
    : environment_(surroundings, rule.id, now) {
  Planner(*this, rule).run();
  Graph without_sinks = rule.graph;
  std::erase_if(without_sinks.nodes,
                [](const Node& node) { return std::holds_alternative<SinkNode>(node.kind); });
  for (Node& node : without_sinks.nodes) node.inputs.clear();
  layout_ = describe(without_sinks) + (rule.options.event_time ? "event time" : "");
  for (const Inlet& inlet : inlets_) {
    for (const operators::Source::Field& field : inlet.source->fields())
      layout_ += "," + field.name;
    layout_ += inlet.source->wants_record() ? "*" : "";
    layout_ += inlet.source->wants_meta() ? "+" : "";
  }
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
