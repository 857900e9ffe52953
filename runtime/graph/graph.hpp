// A rule as a graph: what both SQL and graph JSON are read into, before anything is bound.
#pragma once

#include <variant>

#include "graph/stream.hpp"

namespace oort::graph {

struct SourceNode {
  std::string label;  // What expressions call it.
  Stream stream;
};
struct WatermarkNode {};
/// Where analytic functions see every row.
struct AnalyticNode {};
struct FilterNode {
  sql::ExpressionPtr condition;
};
struct SwitchNode {
  sql::Expressions cases;
  bool stop_at_first_match = false;
};
struct WindowNode {
  sql::Window window;
};
/// Its inputs are the rows or windows of its streams, and its tables.
struct JoinNode {
  std::string from;
  std::vector<sql::Join> joins;
};
struct GroupNode {
  sql::Expressions keys;
};
struct OrderNode {
  std::vector<sql::SortKey> keys;
};
struct PickNode {
  std::vector<sql::SelectItem> items;
  bool aggregates = false;    // One row for each window or group, even without an aggregate.
  bool writes_nulls = false;  // As a function node does.
};
struct LimitNode {
  int64_t count;
};
/// The rows of a subquery, under its name.
struct RenameNode {
  std::string label;
};
struct PluginNode {
  std::string type;
  Properties properties;
};
struct SinkNode {
  std::string type;
  Properties properties;
  bool named = false;  // Whether the user chose its name.
};

struct Edge {
  bool operator==(const Edge&) const = default;

  size_t node;
  size_t port = 0;
};

struct Node {
  std::string name;
  std::variant<SourceNode, WatermarkNode, AnalyticNode, FilterNode, SwitchNode, WindowNode,
               JoinNode, GroupNode, OrderNode, PickNode, LimitNode, RenameNode, PluginNode,
               SinkNode>
      kind;
  std::vector<Edge> inputs;
};

struct Graph {
  std::vector<Node> nodes;  // Each comes after its inputs.
  bool from_sql = false;
};

/// A line for each node, for EXPLAIN. Sinks show their type alone, so it holds no secret.
std::string describe(const Graph& graph);

}  // namespace oort::graph
