#include "base/link_keeper.hpp"

#include <algorithm>
#include <random>

#include "base/log.hpp"

namespace oort {
namespace {

using namespace std::chrono_literals;

constexpr Duration connect_deadline = 15s;
constexpr Duration first_pause = 50ms;
constexpr Duration longest_pause = 5s;
constexpr Duration hurried_pause = 1s;

/// Spreads a fleet's attempts, so that a returning broker is not met by all of it at once.
Duration jittered(Duration pause) {
  static std::minstd_rand generator(std::random_device{}());
  return Duration(std::uniform_int_distribution(pause.count() / 2, pause.count())(generator));
}

}  // namespace

LinkKeeper::LinkKeeper(Scheduler& scheduler, Endpoint& endpoint, std::string label)
    : scheduler_(scheduler),
      endpoint_(endpoint),
      label_(std::move(label)),
      task_(scheduler, [this] { step(); }) {}

void LinkKeeper::start() {
  wanted_ = true;
  if (state_ != State::idle) return;
  state_ = State::waiting;
  task_.soon();
}

void LinkKeeper::stop() {
  wanted_ = false;
  if (state_ == State::waiting) {
    task_.cancel();
    state_ = State::idle;
  } else if (state_ == State::connecting || state_ == State::up) {
    begin_closing();
  }
}

void LinkKeeper::report_up() {
  if (state_ != State::connecting) return;
  task_.cancel();
  state_ = State::up;
  changed_ = scheduler_.now();
}

void LinkKeeper::report_working() {
  if (!announced_) log::info("{} is up", label_);
  announced_ = true;
  failing_ = false;
}

void LinkKeeper::report_progress() {
  report_working();
  failures_ = 0;
}

void LinkKeeper::report_down(std::string_view reason, Duration pause) {
  if (state_ != State::connecting && state_ != State::up) return;
  const TimePoint now = scheduler_.now();
  // A link that fails again at once, as when evicted, keeps backing off.
  if (is_up() && !failing_ && now - changed_ > hurried_pause) failures_ = 0;
  if (!failing_ && warnings_.allow(now)) {
    log::warning("{} is down: {}", label_, reason);
    announced_ = false;
  }
  failing_ = true;
  ++failures_;
  last_error_ = reason;
  not_before_ = now + pause;
  begin_closing();
}

void LinkKeeper::begin_closing() {
  state_ = State::closing;
  task_.cancel();
  task_.soon();
}

void LinkKeeper::report_closed() {
  state_ = wanted_ ? State::waiting : State::idle;
  if (!wanted_) return;
  changed_ = scheduler_.now();
  const Duration pause =
      std::min(first_pause * (1 << std::clamp(failures_ - 1, 0, 10)), longest_pause);
  task_.at(std::max(changed_ + jittered(pause), not_before_));
}

void LinkKeeper::hurry() {
  if (state_ == State::waiting) task_.by(std::max(changed_ + hurried_pause, not_before_));
}

void LinkKeeper::step() {
  if (state_ == State::waiting) {
    state_ = State::connecting;
    task_.after(connect_deadline);
    endpoint_.connect();
  } else if (state_ == State::connecting) {
    report_down("no answer to the attempt to connect");
  } else if (state_ == State::closing) {
    endpoint_.disconnect();
  }
}

}  // namespace oort
