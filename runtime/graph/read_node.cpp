#include <array>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "graph/read_graph.hpp"
#include "oort/compare.hpp"
#include "oort/text.hpp"
#include "sql/parser.hpp"

namespace oort::graph {
namespace {

using Kind = decltype(Node::kind);

std::string required_text(const Properties& props, std::string_view name) {
  std::string text = props.text(name);
  if (text.empty()) fail("it needs {}", name);
  return text;
}

bool flag(const Properties& props, std::string_view name) {
  const Value value = props.find(name);
  const auto truth = value.is_missing() ? false : to_bool(value);
  if (!truth) fail("{} must be true or false", name);
  return *truth;
}

int64_t count(const Properties& props, std::string_view name) {
  const Value value = props.find(name);
  const auto number = value.is_missing() ? 0 : whole_number(value);
  if (!number || *number < 0 || *number > INT32_MAX)
    fail("{} must be a whole number from 0 to {}", name, INT32_MAX);
  return *number;
}

/// What `read` makes of each item of a list that must not be empty.
template <class Read>
auto each_of(const Properties& props, std::string_view name, Read read) {
  const Value list = props.find(name);
  if (!list.is_array() || list.size == 0) fail("it needs {}, as a list that is not empty", name);
  std::vector<decltype(read(list))> result;
  for (const Value& item : list.items()) result.push_back(within(name, [&] { return read(item); }));
  return result;
}

std::string_view text_of(const Value& item) {
  if (!item.is_string()) fail("expected text, not {}", item.type_name());
  return item.text();
}

sql::Expressions expressions(const Properties& props, std::string_view name) {
  return each_of(props, name,
                 [](const Value& item) { return sql::parse_expression(text_of(item)); });
}

/// The index of `name` among `names`, in any case.
template <size_t size>
size_t choice(std::string_view what, std::string_view name,
              const std::array<std::string, size>& names) {
  const auto found = std::ranges::find(names, lower_case(name));
  if (found == names.end()) fail("there is no {} {}{}", what, name, suggestion(name, names));
  return found - names.begin();
}

Kind read_source(const std::string& name, const std::string& type, const Properties& props,
                 const Streams& streams) {
  const std::string source_name = props.text("sourceName");
  if (source_name.empty()) {
    Stream stream(name, props.with("type", Value::string(type)));
    stream.is_inline = true;
    return SourceNode{name, std::move(stream)};
  }
  const Stream& stream = streams.require(source_name);
  if (!equals_ignoring_case(stream.config.type, type)) {
    fail("its nodeType is {}, but {} is of the type {}", type, source_name, stream.config.type);
  }
  if (equals_ignoring_case(props.text("sourceType"), "table") != stream.is_table) {
    fail("its sourceType must be {}", stream.is_table ? "table" : "stream");
  }
  return SourceNode{source_name, stream};
}

Kind read_window(const Properties& props) {
  using enum sql::Window::Type;
  static const std::array<std::string, 6> types{"tumblingwindow", "hoppingwindow", "slidingwindow",
                                                "sessionwindow",  "countwindow",   "statewindow"};
  sql::Window window{
      static_cast<sql::Window::Type>(choice("window type", required_text(props, "type"), types))};
  const bool timed = window.type != sql::Window::Type::count && window.type != state;
  const int64_t unit = timed ? sql::unit_milliseconds(props.text("unit")) : 1;
  if (unit == 0) fail("its unit must be dd, hh, mi, ss or ms");
  window.length = graph::count(props, "size") * unit;
  window.interval = graph::count(props, "interval") * unit;
  if (window.type == tumbling || window.type == sliding) {
    if (window.interval != 0 && window.interval != window.length)
      fail("its interval must be 0 or its size");
    window.interval = window.type == sliding ? graph::count(props, "delay") * unit : 0;
  }
  if (window.type == hopping && window.interval > window.length)
    fail("its interval cannot exceed its size");
  if (window.type == state) window.conditions = expressions(props, "conditions");
  if (window.conditions.size() > 2) fail("it takes one or two conditions");
  if (!props.find("partitionBy").is_missing())
    window.over.partition = expressions(props, "partitionBy");
  if (const std::string when = props.text("when"); !when.empty())
    window.over.when = sql::parse_expression(when);
  sql::check_window(window);
  return WindowNode{std::move(window)};
}

sql::Join read_join(const Value& item) {
  static const std::array<std::string, 5> types{"inner", "left", "right", "full", "cross"};
  const Properties props(item);
  sql::Join join{
      static_cast<sql::Join::Type>(choice("join type", props.text("type", "inner"), types)),
      {.name = required_text(props, "name")},
      nullptr};
  if (join.type != sql::Join::Type::cross)
    join.on = sql::parse_expression(required_text(props, "on"));
  return join;
}

sql::SortKey read_sort(const Value& item) {
  const Properties props(item);
  return {sql::parse_expression(required_text(props, "field")),
          flag(props, "desc") || equals_ignoring_case(props.text("order"), "desc")};
}

Kind read_function(const Properties& props, bool aggregates) {
  sql::SelectItem item = sql::parse_select_item(required_text(props, "expr"));
  if (item.expression->kind != sql::Kind::call)
    fail("its expr must be one call; a pick takes any expression");
  return PickNode{{{sql::make({.kind = sql::Kind::star})}, std::move(item)}, aggregates, true};
}

Kind read_operator(const std::string& type, const Properties& props) {
  if (type == "filter") return FilterNode{sql::parse_expression(required_text(props, "expr"))};
  if (type == "function" || type == "aggfunc") return read_function(props, type == "aggfunc");
  if (type == "pick") {
    return PickNode{
        each_of(props, "fields",
                [](const Value& item) { return sql::parse_select_item(text_of(item)); }),
        flag(props, "isAgg")};
  }
  if (type == "switch")
    return SwitchNode{expressions(props, "cases"), flag(props, "stopAtFirstMatch")};
  if (type == "window") return read_window(props);
  if (type == "join")
    return JoinNode{required_text(props, "from"), each_of(props, "joins", read_join)};
  if (type == "groupby") return GroupNode{expressions(props, "dimensions")};
  if (type == "orderby") return OrderNode{each_of(props, "sorts", read_sort)};
  if (type == "limit") return LimitNode{count(props, "count")};
  if (type == "watermark") return WatermarkNode{};
  static const std::array<std::string, 11> types{"filter",  "function", "aggfunc",  "pick",
                                                 "switch",  "window",   "join",     "groupby",
                                                 "orderby", "limit",    "watermark"};
  if (const std::string hint = suggestion(type, types); !hint.empty())
    fail("there is no operator {}{}", type, hint);
  return PluginNode{type, props};
}

}  // namespace

Kind read_node(const std::string& name, const Properties& json, const Streams& streams) {
  static const std::array<std::string, 3> roles{"source", "operator", "sink"};
  const size_t role = choice("type of node", required_text(json, "type"), roles);
  const std::string type = required_text(json, "nodeType");
  const Properties props = within("props", [&] { return Properties(json.find("props")); });
  if (role == 0) return read_source(name, type, props, streams);
  static const std::vector<std::string> known{
      "expr",  "fields",     "isAgg", "cases", "stopAtFirstMatch", "type",        "unit",
      "size",  "interval",   "delay", "when",  "conditions",       "partitionBy", "from",
      "joins", "dimensions", "sorts", "count"};
  if (role == 1) warn_of_slips("node " + name, props, known);
  return role == 1 ? read_operator(lower_case(type), props) : SinkNode{type, props, true};
}

}  // namespace oort::graph
