// The event loop. Sources, sinks and the cache manager all live on its one thread, so a message
// passes from socket to socket without a lock or a wake-up. Work that may block goes to a pool.
#pragma once

#include <memory>

#include "base/scheduler.hpp"

namespace oort::engine {

class Loop final : public Scheduler {
 public:
  Loop();
  ~Loop() override;

  /// Returns once `quit` was called and no offloaded work is left.
  void run();
  void quit();

  /// Calls back on the loop at each SIGINT and SIGTERM.
  void on_interrupt(std::function<void()> callback);

  void offload(Job work, Job done) override;

  /// Calls back whenever a descriptor is ready, for as long as it exists.
  class Watch {
   public:
    Watch(Loop& loop, int descriptor, std::function<void(uint32_t ready)> callback);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    /// OORT_READABLE, OORT_WRITABLE, both or neither.
    void set_interest(uint32_t interest);

   private:
    struct State;
    std::shared_ptr<State> state_;
  };

 private:
  struct Parts;

  /// Runs `event` at the current time, and then the tasks that are ready.
  template <class Event>
  void turn(Event event);
  void read_clocks();
  void plan_next_turn();

  std::unique_ptr<Parts> parts_;
};

}  // namespace oort::engine
