// The host's side of abi/loop.h.
#pragma once

#include <list>

#include "base/component.hpp"
#include "engine/loop.hpp"
#include "oort/abi/loop.h"

namespace oort::engine {

class Connections;

/// The oort_host of a source, a sink or a shared connection.
class LinkContext : public host::Context {
 public:
  LinkContext(Connections& connections, std::string label);

  virtual void on_up() = 0;
  virtual void on_down(oort_status status, std::string_view reason) = 0;

  /// Whether work that it offloaded has yet to finish.
  [[nodiscard]] bool is_offloading() const { return offloaded_ > 0; }
  /// Calls back once none has, which may be at once.
  void when_idle(std::function<void()> callback);

 protected:
  [[nodiscard]] const void* find_service(std::string_view name) const override;

 private:
  static const oort_loop table;

  void offload(void (*work)(void*), void (*done)(void*), void* context);

  Connections& connections_;
  size_t offloaded_ = 0;
  std::function<void()> on_idle_;
};

/// The connections that instances share.
class Connections {
 public:
  Connections(Loop& loop, const host::Surroundings& surroundings);
  ~Connections();

  [[nodiscard]] Loop& loop() const { return loop_; }
  [[nodiscard]] const host::Surroundings& surroundings() const { return surroundings_; }

  /// Throws if it has to be opened, and that fails.
  void* share(LinkContext& user, const oort_shared_type& type, std::string_view key, void* context);
  void unshare(LinkContext& user, void* connection);

 private:
  class Connection;

  void close_unused();

  Loop& loop_;
  const host::Surroundings& surroundings_;
  std::list<Connection> open_;
  Task sweep_;
};

}  // namespace oort::engine
