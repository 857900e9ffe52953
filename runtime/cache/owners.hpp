// Whose each log on disk is, and how logs find their sinks again after a rule is edited.
#pragma once

#include <string>
#include <vector>

#include "cache/outbox.hpp"

namespace oort::cache {

struct Owner {
  enum class Part {
    backlog,
    live,
    dead_letters,
    journal,
    orphan  // A backlog whose sink was edited away. It counts as dead letters.
  };

  [[nodiscard]] std::string pack() const;
  /// An orphan of no rule, if the bytes were lost.
  static Owner unpack(std::string_view bytes);
  bool operator==(const Owner&) const = default;

  std::string rule;
  std::string sink{};  // Its name in the rule, such as "mqtt_0".
  bool named = false;  // Whether the user chose that name, as an id or a node's name.
  std::string type{};
  uint64_t address = 0;  // A hash, since an address may hold a password.
  Part part = Part::backlog;
};

/// Each rule's sinks are saved under this key, since one that never failed has no log to show for
/// it.
std::string sinks_key(const std::string& rule);
std::string pack_sinks(const std::vector<Owner>& sinks);
std::vector<Owner> unpack_sinks(std::string_view bytes);

/// The logs of one rule, each with its owner brought up to date.
struct RuleLogs {
  std::vector<StoredOutbox> outboxes;  // One for each sink.
  store::StoredLog journal;
  std::vector<store::StoredLog> orphans;
};

/// A named sink gets the logs of that name. The others are matched among those of their type: by
/// address, and then by position. `stored` are the rule's logs.
RuleLogs match_logs(const std::string& rule, const std::vector<Owner>& sinks,
                    const std::vector<store::StoredLog>& stored,
                    const std::vector<Owner>& former_sinks = {});

}  // namespace oort::cache
