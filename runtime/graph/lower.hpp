#pragma once

#include "base/component.hpp"
#include "graph/graph.hpp"

namespace oort::graph {

/// The graph that a SELECT stands for. Its last node is the result, and there are no sinks yet.
Graph lower(const sql::Select& select, const Streams& streams, bool event_time,
            host::Components& components);

}  // namespace oort::graph
