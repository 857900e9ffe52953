#include "connection.hpp"

namespace mqtt {
namespace {

/// Bounds how long one burst keeps the loop.
constexpr uint64_t longest_burst = 4096;
constexpr int ticks_per_keep_alive = 5;

}  // namespace

Connection::Connection(const oort::Link& link, const Broker& broker, Session session,
                       Listener& listener)
    : broker_(broker),
      listener_(listener),
      io_(link, [this](uint32_t ready) { run([&] { on_ready(ready); }); }),
      tick_(link, [this](uint32_t) { run([&] { on_tick(); }); }),
      dialer_(link, broker, std::move(session), listener,
              [this](std::unique_ptr<Client> client) { on_accepted(std::move(client)); }) {}

/// Does the step, then writes and waits for whatever it has made due.
template <class Step>
void Connection::run(Step step) {
  if (!client_) return;
  try {
    step();
    write();
    wait();
  } catch (const std::exception& failure) {
    detach();
    throw oort::Error(failure.what(), oort::status_of(failure)).within(broker_.name);
  }
}

void Connection::proceed() {
  run([] {});
}

void Connection::acknowledge() {
  run([&] { client_->release(); });
}

std::unique_ptr<Client> Connection::close() {
  if (client_) client_->disconnect();
  return detach();
}

void Connection::on_accepted(std::unique_ptr<Client> client) {
  client_ = std::move(client);
  last_read_ = Clock::now();
  tick_.schedule();
  listener_.on_connected(*client_);
  listener_.on_burst_end();  // Under TLS, messages may have been read along with the welcome.
}

void Connection::on_ready(uint32_t ready) {
  if (ready == 0) read_scheduled_ = false;
  if (ready == OORT_WRITABLE) return;
  input_waits_ = !may_read();
  if (!input_waits_) read_burst();
}

void Connection::on_tick() {
  const std::chrono::milliseconds keep_alive = client_->welcome()->keep_alive;
  tick_.schedule(keep_alive / ticks_per_keep_alive);
  if (!may_read() && Clock::now() - last_read_ >= keep_alive) {
    throw oort::Error::unavailable("the rules held the stream up for longer than keepAlive");
  }
  client_->keep_alive();
}

bool Connection::may_read() const { return !client_->holds() && listener_.has_room(); }

void Connection::read_burst() {
  const uint64_t before = client_->heard();
  try {
    while (client_->read() && listener_.has_room() && client_->heard() - before < longest_burst) {
    }
  } catch (...) {
    listener_.on_burst_end();  // What came before the failure still counts.
    throw;
  }
  last_read_ = Clock::now();
  pacer_.note_read(client_->heard() - before, last_read_);
  listener_.on_burst_end();
}

void Connection::write() {
  do {
    client_->write();
  } while (!client_->wants_to_write() && listener_.fill(*client_));
}

void Connection::wait() {
  if (may_read()) input_waits_ = false;
  std::optional<Clock::duration> delay = pacer_.delay(Clock::now());
  if (!delay && client_->socket().has_input()) delay = Clock::duration::zero();
  if (delay && may_read() && !std::exchange(read_scheduled_, true)) {
    io_.schedule(std::chrono::ceil<std::chrono::microseconds>(*delay));
  }
  // Most holds end before more input comes, so the watch stays until that input is in the way.
  const bool wants_input = !delay && !input_waits_;
  watch((wants_input ? OORT_READABLE : 0) | (client_->wants_to_write() ? OORT_WRITABLE : 0));
}

void Connection::watch(uint32_t interest) {
  if (std::exchange(interest_, interest) != interest) {
    io_.watch(client_->socket().descriptor(), interest);
  }
}

std::unique_ptr<Client> Connection::detach() {
  io_.unwatch();
  io_.cancel();
  tick_.cancel();
  return std::move(client_);
}

}  // namespace mqtt
