#include "engine/loop.hpp"

#include <fcntl.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "engine/blocking_pool.hpp"
#include "oort/abi/loop.h"

namespace oort::engine {

namespace asio = boost::asio;
using boost::system::error_code;

struct Loop::Parts {
  asio::io_context io{1};
  asio::steady_timer timer{io};
  std::optional<TimePoint> timer_due;
  std::optional<asio::signal_set> signals;
  bool turn_is_posted = false;
  bool quitting = false;
  size_t offloaded = 0;
  BlockingPool pool;  // Last, so that its threads end before `io` does.
};

Loop::Loop() : parts_(std::make_unique<Parts>()) { read_clocks(); }

Loop::~Loop() = default;

void Loop::read_clocks() {
  using namespace std::chrono;
  set_time(steady_clock::now(),
           duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count());
}

template <class Event>
void Loop::turn(Event event) {
  // Enough for a message to go from source to sink, and few enough that a busy file source cannot
  // keep descriptors waiting.
  constexpr int most_rounds = 8;
  read_clocks();
  event();
  for (int round = 0; round < most_rounds && (round == 0 || has_ready()); ++round) run_round();
  plan_next_turn();
}

void Loop::plan_next_turn() {
  Parts& parts = *parts_;
  if (has_ready()) {
    if (std::exchange(parts.turn_is_posted, true)) return;
    asio::post(parts.io, [this] { turn([this] { parts_->turn_is_posted = false; }); });
  } else if (parts.quitting && parts.offloaded == 0) {
    parts.io.stop();
  } else if (const auto due = next_due(); due && (!parts.timer_due || *due < *parts.timer_due)) {
    parts.timer_due = due;
    parts.timer.expires_at(*due);
    parts.timer.async_wait([this](const error_code& cancelled) {
      if (!cancelled) turn([this] { parts_->timer_due.reset(); });
    });
  }
}

void Loop::run() {
  const auto keep_running = asio::make_work_guard(parts_->io);
  parts_->io.restart();
  turn([] {});
  parts_->io.run();
  parts_->quitting = false;
}

void Loop::quit() { parts_->quitting = true; }

void Loop::on_interrupt(std::function<void()> callback) {
  if (!parts_->signals) parts_->signals.emplace(parts_->io, SIGINT, SIGTERM);
  parts_->signals->async_wait(
      [this, callback = std::move(callback)](const error_code& cancelled, int) {
        if (cancelled) return;
        on_interrupt(callback);
        turn(callback);
      });
}

void Loop::offload(Job work, Job done) {
  ++parts_->offloaded;
  parts_->pool.run([this, work = std::move(work), done = std::move(done)]() mutable {
    std::exchange(work, nullptr)();
    asio::post(parts_->io, [this, done = std::move(done)]() mutable {
      --parts_->offloaded;
      turn([&] { std::exchange(done, nullptr)(); });
    });
  });
}

struct Loop::Watch::State : std::enable_shared_from_this<State> {
  State(Loop& owner, int watched, std::function<void(uint32_t)> on_ready)
      : loop(owner), descriptor(owner.parts_->io, watched), callback(std::move(on_ready)) {}

  void wait() {
    wait_for(OORT_READABLE, asio::posix::descriptor_base::wait_read);
    wait_for(OORT_WRITABLE, asio::posix::descriptor_base::wait_write);
  }

  /// A wait that is no longer of interest is left to fire unheard, which is cheaper than ending it.
  void wait_for(uint32_t kind, asio::posix::descriptor_base::wait_type type) {
    if ((interest & kind) == 0 || (waiting & kind) != 0) return;
    waiting |= kind;
    // Asio's first wait makes the descriptor non-blocking, but it may be shared with a shell.
    const int flags =
        std::exchange(is_new, false) ? fcntl(descriptor.native_handle(), F_GETFL) : -1;
    descriptor.async_wait(type, [self = shared_from_this(), kind](const error_code& /*error*/) {
      self->waiting &= ~kind;
      if ((self->interest & kind) == 0) return;
      self->loop.turn([&] { self->callback(kind); });
      self->wait();
    });
    if (flags >= 0) fcntl(descriptor.native_handle(), F_SETFL, flags);
  }

  Loop& loop;
  asio::posix::stream_descriptor descriptor;
  std::function<void(uint32_t)> callback;
  uint32_t interest = 0;
  uint32_t waiting = 0;
  bool is_new = true;
};

Loop::Watch::Watch(Loop& loop, int descriptor, std::function<void(uint32_t)> callback)
    : state_(std::make_shared<State>(loop, descriptor, std::move(callback))) {}

Loop::Watch::~Watch() {
  state_->interest = 0;
  state_->descriptor.release();
}

void Loop::Watch::set_interest(uint32_t interest) {
  state_->interest = interest;
  state_->wait();
}

}  // namespace oort::engine
