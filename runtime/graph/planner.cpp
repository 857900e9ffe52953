#include "graph/planner.hpp"

#include "base/fail.hpp"
#include "expr/analysis.hpp"
#include "operators/collect.hpp"
#include "operators/dedup.hpp"
#include "operators/filter.hpp"
#include "operators/group.hpp"
#include "operators/join.hpp"
#include "operators/merge.hpp"
#include "operators/pane_window.hpp"
#include "operators/pick.hpp"
#include "operators/results.hpp"
#include "operators/sliding_window.hpp"
#include "operators/sort.hpp"
#include "operators/switch.hpp"
#include "operators/transform.hpp"
#include "operators/unnest.hpp"
#include "operators/watermark.hpp"

namespace oort::graph {

using namespace operators;
using Kind = Shape::Kind;

namespace {

Kind kind_of(const Port& port) { return port.from->shape().kind; }

bool is_table(const Port& port) { return dynamic_cast<Table*>(port.from) != nullptr; }

void require_rows(std::span<const Port> inputs, std::string_view what) {
  if (std::ranges::any_of(inputs,
                          [](const Port& port) { return port.from->shape().is_collection(); })) {
    fail("{} needs rows, and gets a window", what);
  }
}

const Port& only(std::span<const Port> inputs) {
  if (inputs.size() > 1)
    fail("it takes one input; branches can meet in a window, a watermark or a sink");
  return inputs[0];
}

}  // namespace

template <class Type, class... Arguments>
Type* Planner::add(Arguments&&... arguments) {
  auto made = std::make_unique<Type>(std::forward<Arguments>(arguments)...);
  return static_cast<Type*>(plan_.operators_.emplace_back(std::move(made)).get());
}

void Planner::run() {
  std::vector<Operator*> planned;
  for (const Node& node : rule_.graph.nodes) {
    node_ = &node;
    Ports inputs;
    for (const Edge& edge : node.inputs) inputs.push_back({planned[edge.node], edge.port});
    const auto plan_node = [&] {
      if (!std::holds_alternative<JoinNode>(node.kind) && std::ranges::any_of(inputs, is_table))
        fail("a table can only be joined");
      return std::visit([&](const auto& kind) { return plan(kind, inputs); }, node.kind).from;
    };
    planned.push_back(rule_.graph.from_sql ? plan_node() : within("node " + node.name, plan_node));
  }
}

Port Planner::merged(const Ports& inputs) {
  return inputs.size() == 1 ? inputs[0] : Port{add<Merge>(inputs)};
}

Port Planner::whole(const Port& input) {
  return kind_of(input) == Kind::panes ? Port{add<Collect>(environment_, input)} : input;
}

Port Planner::windows(const Port& input, std::string_view what) {
  if (kind_of(input) == Kind::rows) fail("{} needs a window before it, and gets single rows", what);
  return kind_of(input) == Kind::bundles ? Port{add<Bundle>(input)} : input;
}

bool Planner::needs_whole_window(const sql::Expressions& expressions) const {
  return std::ranges::any_of(expressions, [&](const sql::ExpressionPtr& each) {
    return expr::needs_whole_window(*each, environment_.surroundings.components);
  });
}

Port Planner::plan(const SourceNode& node, const Ports& /*inputs*/) {
  const Stream& stream = node.stream;
  const bool timed = rule_.options.event_time && !stream.is_table;
  if (timed && stream.config.timestamp.empty())
    fail("event time needs a TIMESTAMP on the stream {}", stream.name);
  auto* source = add<Source>(environment_,
                             Source::Options{node.label,
                                             stream.columns,
                                             {&environment_.surroundings.zone, stream.config.strict,
                                              stream.config.timestamp_format},
                                             timed ? stream.config.timestamp : ""});
  plan_.inlets_.push_back({stream, source});
  if (!stream.is_table) return {source};
  if (stream.config.kind == "scan")
    return {add<Table>(environment_, *source, Table::Options{stream.config.retain_size, ""})};
  return {add<Table>(environment_, *source, Table::Options{UINT64_MAX, stream.config.key})};
}

Port Planner::plan(const WatermarkNode& /*node*/, const Ports& inputs) {
  require_rows(inputs, "a watermark");
  if (!rule_.options.event_time) fail("a watermark needs the rule option isEventTime");
  const auto idle = rule_.options.idle_timeout;
  return {add<Watermark>(environment_, inputs, rule_.options.late_tolerance.count(),
                         idle ? std::optional(idle->count()) : std::nullopt)};
}

Port Planner::plan(const AnalyticNode& /*node*/, const Ports& inputs) {
  return {add<Analytics>(environment_, merged(inputs))};
}

Port Planner::plan(const FilterNode& node, const Ports& inputs) {
  return {add<Filter>(environment_,
                      needs_whole_window({node.condition}) ? whole(only(inputs)) : only(inputs),
                      node.condition)};
}

Port Planner::plan(const SwitchNode& node, const Ports& inputs) {
  return {add<Switch>(environment_, whole(only(inputs)), node.cases, node.stop_at_first_match)};
}

Port Planner::plan(const WindowNode& node, const Ports& inputs) {
  using enum sql::Window::Type;
  const sql::Window& window = node.window;
  require_rows(inputs, "a window");
  if (rule_.options.event_time && window.type == count)
    window.place.fail("a count window cannot be used in event time");
  const bool is_ordered = inputs.size() == 1 && inputs[0].from->shape().ordered;
  const Port from =
      rule_.options.event_time && !is_ordered ? plan(WatermarkNode{}, inputs) : merged(inputs);
  if (window.type == tumbling || window.type == hopping)
    return {add<ClockWindow>(environment_, from, window.length, window.interval)};
  if (window.type == session)
    return {add<SessionWindow>(environment_, from, window.length, window.interval)};
  if (window.type == state) return {add<StateWindow>(environment_, from, window)};
  if (window.type == count && window.interval % window.length == 0)
    return {add<CountWindow>(environment_, from, window.length)};
  return {add<SlidingWindow>(environment_, from, window)};
}

Port Planner::plan(const JoinNode& node, const Ports& inputs) {
  Ports sides = inputs;
  if (std::ranges::stable_partition(sides, std::not_fn(is_table)).size() != sides.size() - 1) {
    fail("a join takes one input besides tables; let streams meet in a window first");
  }
  if (kind_of(sides[0]) == Kind::groups || sides[0].from->shape().joined)
    fail("a join cannot follow groups or another join");
  sides[0] = whole(sides[0]);
  return {add<Join>(environment_, sides, node.from, node.joins)};
}

Port Planner::plan(const GroupNode& node, const Ports& inputs) {
  const Port from = windows(only(inputs), "grouping");
  if (kind_of(from) == Kind::groups) fail("its input is grouped already");
  for (const sql::ExpressionPtr& key : node.keys) {
    if (const auto* call = expr::find_aggregate(*key, environment_.surroundings.components))
      call->place.fail("an aggregate cannot be a group key");
  }
  return {add<Group>(environment_, needs_whole_window(node.keys) ? whole(from) : from, node.keys)};
}

Port Planner::plan(const OrderNode& node, const Ports& inputs) {
  return {add<Sort>(environment_, whole(windows(only(inputs), "sorting")), node.keys)};
}

Port Planner::plan(const PickNode& node, const Ports& inputs) {
  Port from = only(inputs);
  for (const sql::SelectItem& item : node.items) {
    const auto is_dedup = [](const sql::Expression& call) { return call.name == "dedup_trigger"; };
    if (const auto* call = expr::find_call(*item.expression, is_dedup);
        call != nullptr && from.from == inputs[0].from) {
      from = {add<Dedup>(environment_, from, *call)};
    }
  }
  const bool has_aggregate = std::ranges::any_of(node.items, [&](const sql::SelectItem& item) {
    return expr::find_aggregate(*item.expression, environment_.surroundings.components) != nullptr;
  });
  const bool groups = node.aggregates || (has_aggregate && kind_of(from) != Kind::rows);
  // In a graph, isAgg on single rows is harmless, but an aggfunc there is a mistake.
  if (groups && kind_of(from) != Kind::groups && (kind_of(from) != Kind::rows || node.writes_nulls))
    from = plan(GroupNode{}, {from});
  const auto nulls = node.writes_nulls          ? Pick::Nulls::all
                     : rule_.options.send_nulls ? Pick::Nulls::named
                                                : Pick::Nulls::arrived;
  auto* pick = add<Pick>(environment_, whole(from), node.items, nulls);
  if (pick->row_yielder().empty()) return {pick};
  return {add<Unnest>(environment_, Port{pick}, pick->row_yielder())};
}

Port Planner::plan(const LimitNode& node, const Ports& inputs) {
  return {add<Limit>(whole(only(inputs)), node.count)};
}

Port Planner::plan(const RenameNode& node, const Ports& inputs) {
  return {add<Subquery>(environment_, only(inputs), node.label)};
}

Port Planner::plan(const PluginNode& node, const Ports& inputs) {
  return {add<Transform>(environment_, whole(only(inputs)), node.type, node.properties)};
}

Port Planner::plan(const SinkNode& node, const Ports& inputs) {
  Ports results;
  for (const Port& input : inputs) results.push_back(whole(input));
  const bool takes_late_rows =
      node_->inputs[0].port > 0 && dynamic_cast<Watermark*>(inputs[0].from) != nullptr;
  auto* output = add<Output>(results, Output::Options{rule_.options.send_errors && !takes_late_rows,
                                                      rule_.options.send_meta});
  plan_.outlets_.push_back({node_->name, node, output});
  return {output};
}

}  // namespace oort::graph
