#pragma once

#include <memory>
#include <string>

#include "limits.hpp"
#include "oort/host.hpp"

namespace script {

/// One script, with its globals. A thread may have one engine, which no other thread may use or
/// destroy.
class Engine {
 public:
  /// Runs nothing yet.
  Engine(std::string source, Limits limits, oort::Host host);
  ~Engine();

  /// Runs the top level with fresh globals. Throws if that fails or defines no `exec`.
  void load();
  /// What `exec` returns, built in the arena. Throws with the reason if it fails.
  [[nodiscard]] oort::Value exec(const oort::Value& item, const oort::Value& meta,
                                 oort::Arena arena);

  /// From one other thread at a time: has a running script check its limits. Nothing else stops
  /// one.
  void supervise();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace script
