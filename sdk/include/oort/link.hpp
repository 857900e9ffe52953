// What the host offers to sources, sinks and shared connections: see abi/loop.h.
// An exception that leaves any callback here takes the link down, with its reason.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "oort/abi/loop.h"
#include "oort/host.hpp"

namespace oort {

/// One user's hold on a shared connection.
template <class Connection>
using Shared = std::unique_ptr<Connection, std::function<void(Connection*)>>;

class Link : public Host {
 public:
  explicit Link(const oort_host* host) : Host(host), loop_(&service<oort_loop>(OORT_LOOP_1)) {}

  void up() const { loop_->up(abi()); }
  void down(const std::exception& cause) const {
    loop_->down(abi(), status_of(cause), lend(cause.what()));
  }

  /// Runs `body`, and takes the link down if it throws.
  template <class Body>
  void attempt(Body&& body) const noexcept {
    try {
      body();
    } catch (const std::exception& failure) {
      down(failure);
    }
  }

  /// Runs `work` on a thread where it may block. Then, unless it threw, runs `done` on the loop.
  void offload(std::function<void()> work, std::function<void()> done) const {
    struct Job {
      Link link;
      std::function<void()> work;
      std::function<void()> done;
      oort_status status = OORT_OK;
      oort_error error{};
    };
    loop_->offload(
        abi(),
        [](void* context) {
          auto& job = *static_cast<Job*>(context);
          job.status = guard(&job.error, job.work);
        },
        [](void* context) {
          const std::unique_ptr<Job> job(static_cast<Job*>(context));
          if (job->status != OORT_OK) return job->link.down(Error(job->error.text, job->status));
          job->link.attempt(job->done);
        },
        new Job{*this, std::move(work), std::move(done)});
  }

  /// The connection under this key. If there is none, it is made as Connection(Link, settings).
  /// The key must hold all that makes two connections differ, credentials included.
  template <class Connection, class Settings>
  [[nodiscard]] Shared<Connection> share(std::string_view key, Settings settings) const {
    static constexpr oort_shared_type type{
        [](void* context, const oort_host* host, void** connection, oort_error* error) {
          return guard(error, [&] {
            *connection = new Connection(Link(host), std::move(*static_cast<Settings*>(context)));
          });
        },
        [](void* connection) { delete static_cast<Connection*>(connection); }};
    void* found = nullptr;
    checked([&](oort_error* error) {
      return loop_->share(abi(), &type, lend(key), &settings, &found, error);
    });
    return {static_cast<Connection*>(found), [link = *this](Connection* connection) {
              link.loop_->unshare(link.abi(), connection);
            }};
  }

 private:
  friend class Event;
  const oort_loop* loop_;
};

/// A callback that a timer or a descriptor sets off. It must not destroy its own Event.
class Event {
 public:
  /// `callback` gets OORT_READABLE and OORT_WRITABLE, or 0 from the timer.
  Event(const Link& link, std::function<void(uint32_t ready)> callback)
      : link_(link),
        callback_(std::move(callback)),
        event_(link_.loop_->event_create(link_.abi(), &run, this)) {}
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { link_.loop_->event_destroy(event_); }

  /// Once, in place of an earlier schedule. With no delay, as soon as the work at hand is over.
  void schedule(std::chrono::microseconds delay = {}) {
    link_.loop_->event_schedule(event_, std::max<int64_t>(delay.count(), 0));
  }
  void cancel() { link_.loop_->event_schedule(event_, -1); }

  /// Whenever the descriptor is ready. Call `unwatch` before closing it.
  void watch(int descriptor, uint32_t interest) {
    link_.loop_->event_watch(event_, descriptor, interest);
  }
  void unwatch() { watch(-1, 0); }

 private:
  static void run(void* context, uint32_t ready) {
    auto& self = *static_cast<Event*>(context);
    self.link_.attempt([&] { self.callback_(ready); });
  }

  Link link_;
  std::function<void(uint32_t)> callback_;
  oort_event* event_;
};

}  // namespace oort
