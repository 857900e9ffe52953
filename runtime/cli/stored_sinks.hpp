// A data folder's logs as `oort cache` shows them: by sink, and result by result.
#pragma once

#include <functional>

#include "cache/owners.hpp"
#include "store/data_folder.hpp"

namespace oort::cli {

struct StoredSink {
  cache::Owner owner;
  std::vector<store::StoredLog> backlogs{};
  std::vector<store::StoredLog> dead_letters{};  // Orphaned backlogs among them.
};

/// Those of one rule, or of one sink, if a name is given. Throws if that matches none.
std::vector<StoredSink> stored_sinks(const store::DataFolder& data, const std::string& rule,
                                     const std::string& sink);

/// One result of a backlog, or one dead letter.
struct Entry {
  store::Position end;
  /// As dead_letters.hpp describes it. One from a backlog has no reason.
  Value letter;
};

/// Reads straight from the disk, while `visit` returns true. An entry lasts for that call.
void for_each_entry(store::DataFolder& data, const store::StoredLog& log,
                    const std::function<bool(const Entry&)>& visit);

}  // namespace oort::cli
