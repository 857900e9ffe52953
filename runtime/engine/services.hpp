#pragma once

#include "cache/spool.hpp"
#include "engine/link_context.hpp"

namespace oort::engine {

/// What the parts of a running engine share.
struct Services {
  /// The saved value under `key`, which can be had once.
  std::string take_saved(const std::string& key) {
    auto entry = saved.extract(key);
    return entry ? std::move(entry.mapped()) : "";
  }

  Loop& loop;
  const host::Surroundings& surroundings;
  Connections& connections;
  cache::Spool& spool;
  store::Values saved;
  /// Something has ended or closed, so the engine should look at what follows.
  std::function<void()> on_change;
  /// A message or a row was dropped as bad. The place may be empty.
  std::function<void(const std::string& rule, const std::string& place, const std::string& reason)>
      on_bad_row;
  /// Rules forget their state, and how far their files were read.
  bool starts_afresh = false;
};

}  // namespace oort::engine
