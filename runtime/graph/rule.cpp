#include "graph/rule.hpp"

#include <set>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "graph/lower.hpp"
#include "graph/read_graph.hpp"
#include "oort/text.hpp"
#include "sql/parser.hpp"

namespace oort::graph {
namespace {

void add_actions(Graph& graph, const Value& actions) {
  if (!actions.is_array() || actions.size == 0)
    fail("it needs actions, as a list such as [{{\"log\": {{}}}}]");
  const Edge result{graph.nodes.size() - 1};
  std::set<std::string> names;
  for (size_t index = 0; index < actions.size; ++index) {
    const Value& action = actions.items()[index];
    if (!action.is_object() || action.size == 0)
      fail("action {} must be a sink's type with its settings", index);
    for (const Member& sink : action.members()) {
      const Properties properties = within(sink.name(), [&] { return Properties(sink.value); });
      const std::string id = properties.text("id");
      const std::string name = id.empty() ? fmt::format("{}_{}", sink.name(), index) : id;
      if (!names.insert(name).second) fail("two actions have the id {}", name);
      graph.nodes.push_back(
          {name, SinkNode{std::string(sink.name()), properties, !id.empty()}, {result}});
    }
  }
}

/// Late rows leave each watermark by its second output.
void add_late_sink(Graph& graph, const std::string& topic) {
  Node sink{"late", SinkNode{"memory", Properties().with("topic", Value::string(topic)), true}, {}};
  for (size_t node = 0; node < graph.nodes.size(); ++node) {
    if (std::holds_alternative<WatermarkNode>(graph.nodes[node].kind))
      sink.inputs.push_back({node, 1});
  }
  if (sink.inputs.empty()) fail("lateTopic needs event time");
  graph.nodes.push_back(std::move(sink));
}

}  // namespace

Rule::Rule(std::string rule_id, const Properties& given_options)
    : id(std::move(rule_id)), options(configure<Rule>(given_options)) {}

Rule::Rule(const Properties& json, const Streams& streams, const Properties& default_options,
           host::Components& components)
    : id(json.text("id")), triggered(to_bool(json.find("triggered")).value_or(true)) {
  if (id.empty()) fail("it needs an id");
  if (!json.find("triggered").is_missing() && !to_bool(json.find("triggered")))
    fail("triggered must be true or false");
  static const std::vector<std::string> keys{"id",      "name",      "sql",  "actions", "graph",
                                             "options", "triggered", "tags", "temp",    "version"};
  warn_of_unknown_keys("rule " + id, json, keys);
  const Properties given = within("options", [&] { return Properties(json.find("options")); });
  options = configure<Rule>(given.over(default_options));
  std::vector<std::string> known;
  add_setting_names(declared_settings<Rule>(), known);
  warn_of_slips("rule " + id, given, known);
  if (!given.text("cron").empty() || !given.text("duration").empty())
    fail("schedules are not supported");

  const std::string sql = json.text("sql");
  if (sql.empty() == json.find("graph").is_missing()) fail("it needs either sql or graph");
  if (sql.empty()) {
    if (json.find("actions").size > 0) fail("a graph has its sinks as nodes, and no actions");
    graph = read_graph(within("graph", [&] { return Properties(json.find("graph")); }), streams);
  } else {
    const sql::Select select = sql::parse_select(sql);
    if (select.explain) fail("a rule cannot be an EXPLAIN; give it to `oort query`");
    if (options.send_meta && (select.window || !select.joins.empty()))
      fail("sendMetaToSink cannot be used with a window or a join");
    graph = lower(select, streams, options.event_time, components);
    add_actions(graph, json.find("actions"));
  }
  if (!options.late_topic.empty()) add_late_sink(graph, options.late_topic);
}

}  // namespace oort::graph
