// The verbs of `oort cache` that change nothing.
#pragma once

#include "cli/commands.hpp"
#include "cli/stored_sinks.hpp"

namespace oort::cli {

void list_cache(store::DataFolder& data, const std::vector<StoredSink>& sinks, bool json);

/// `show` prints entries, and `export` their rows.
void print_cache(store::DataFolder& data, const std::vector<StoredSink>& sinks,
                 const CacheOptions& options);

}  // namespace oort::cli
