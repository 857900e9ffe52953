#pragma once

#include "graph/graph.hpp"

namespace oort::graph {

/// From eKuiper's {"nodes": …, "topo": …}. Throws an Error that names the node at fault.
Graph read_graph(const Properties& json, const Streams& streams);

/// One node's kind, from its type, nodeType and props.
decltype(Node::kind) read_node(const std::string& name, const Properties& json,
                               const Streams& streams);

}  // namespace oort::graph
