#pragma once

#include "config/configuration.hpp"
#include "graph/stream.hpp"

namespace oort::config {

/// A file of streams, tables and rules. Each may be a list; or a map by name, as eKuiper exports.
struct Ruleset {
  /// Adds the file's sourceConfig to `configuration`. Throws unless all but the rules is sound.
  Ruleset(const Properties& document, Configuration& configuration);

  graph::Streams streams;
  std::vector<Properties> rules;  // Each has an id.
};

}  // namespace oort::config
