#include "graph/read_graph.hpp"

#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace oort::graph {
namespace {

/// Batches pass through the graph by recursion, so its size bounds the stack.
constexpr size_t most_nodes = 1000;

class Reader {
 public:
  Reader(const Properties& json, const Streams& streams) {
    const Properties nodes = within("nodes", [&] { return Properties(json.find("nodes")); });
    if (nodes.object().size > most_nodes) fail("a graph can have at most {} nodes", most_nodes);
    for (const Member& node : nodes.object().members()) {
      const std::string& name = names_.emplace_back(node.name());
      nodes_.push_back(
          {name,
           within("node " + name, [&] { return read_node(name, Properties(node.value), streams); }),
           {}});
    }
    targets_.resize(nodes_.size());
    const Properties topology = within("topo", [&] { return Properties(json.find("topo")); });
    within("topo.sources", [&] { read_sources(topology.find("sources")); });
    const Properties edges =
        within("topo.edges", [&] { return Properties(topology.find("edges")); });
    for (const Member& from : edges.object().members()) {
      within(fmt::format("the edges of {}", from.name()),
             [&] { read_edges(index_of(Value::string(from.name())), from.value); });
    }
  }

  Graph finish() {
    for (size_t node = 0; node < nodes_.size(); ++node) check_ends(node);
    Graph graph;
    std::vector<size_t> places(nodes_.size());
    for (const size_t node : in_order()) {
      places[node] = graph.nodes.size();
      for (Edge& input : nodes_[node].inputs) input.node = places[input.node];
      graph.nodes.push_back(std::move(nodes_[node]));
    }
    return graph;
  }

 private:
  template <class Kind>
  [[nodiscard]] bool is(size_t node) const {
    return std::holds_alternative<Kind>(nodes_[node].kind);
  }

  [[nodiscard]] size_t index_of(const Value& name) const {
    if (!name.is_string()) fail("expected the name of a node, not {}", name.type_name());
    const auto found = std::ranges::find(names_, name.text());
    if (found == names_.end())
      fail("there is no node {}{}", name.text(), suggestion(name.text(), names_));
    return found - names_.begin();
  }

  void read_sources(const Value& list) {
    if (!list.is_array() || list.size == 0) fail("expected a list of one or more nodes");
    for (const Value& name : list.items()) {
      if (!is<SourceNode>(index_of(name))) fail("{} is not a source", name.text());
      sources_.insert(index_of(name));
    }
  }

  void read_edges(size_t from, const Value& list) {
    if (!list.is_array()) fail("expected a list of nodes");
    if (is<SinkNode>(from)) fail("no edge can leave a sink");
    const auto* choice = std::get_if<SwitchNode>(&nodes_[from].kind);
    const auto connect = [&](size_t port, const Value& name) {
      if (port >= (choice != nullptr ? choice->cases.size() : 1)) {
        fail("there are more lists than {}",
             choice != nullptr ? "cases" : "one, which only a switch can have");
      }
      std::vector<Edge>& inputs = nodes_[index_of(name)].inputs;
      if (std::ranges::count(inputs, Edge{from, port}) > 0) return;
      inputs.push_back({from, port});
      targets_[from].push_back(index_of(name));
    };
    for (size_t port = 0; port < list.size; ++port) {
      const Value& entry = list.items()[port];
      if (!entry.is_array()) connect(0, entry);
      for (const Value& name : entry.is_array() ? entry.items() : std::span<const Value>())
        connect(port, name);
    }
  }

  void check_ends(size_t node) const {
    const std::string& name = names_[node];

    if (!is<SinkNode>(node) && targets_[node].empty()) fail("node {}: no edge leaves it", name);
    if (is<SourceNode>(node)) {
      if (!nodes_[node].inputs.empty()) fail("node {}: no edge can enter a source", name);
      if (!sources_.contains(node)) fail("node {}: it is not listed in topo.sources", name);
    } else if (nodes_[node].inputs.empty()) {
      fail("node {}: no edge leads to it", name);
    }
  }

  [[nodiscard]] std::vector<size_t> in_order() const {
    std::vector<size_t> order(sources_.begin(), sources_.end());
    std::vector<size_t> waiting;
    for (const Node& node : nodes_) waiting.push_back(node.inputs.size());
    for (size_t done = 0; done < order.size(); ++done) {
      for (const size_t target : targets_[order[done]]) {
        if (--waiting[target] == 0) order.push_back(target);
      }
    }
    if (order.size() == nodes_.size()) return order;
    // Going back from any node that is left waiting ends up on the cycle itself.
    size_t node = std::ranges::find_if(waiting, std::identity()) - waiting.begin();
    for (size_t step = 0; step < nodes_.size(); ++step) {
      node = std::ranges::find_if(nodes_[node].inputs, [&](const Edge& edge) {
               return waiting[edge.node] > 0;
             })->node;
    }
    fail("node {}: it is part of a cycle", names_[node]);
  }

  std::vector<std::string> names_;
  std::vector<Node> nodes_;
  std::vector<std::vector<size_t>> targets_;
  std::set<size_t> sources_;
};

}  // namespace

Graph read_graph(const Properties& json, const Streams& streams) {
  return Reader(json, streams).finish();
}

}  // namespace oort::graph
