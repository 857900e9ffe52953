#include "dialer.hpp"

namespace mqtt {
namespace {

using namespace std::chrono_literals;

constexpr auto lookup_poll = 5ms;
/// For an address to accept the connection, when there is another to try.
constexpr auto short_patience = 2s;

}  // namespace

Dialer::Dialer(const oort::Link& link, const Broker& broker, Session session,
               Client::Listener& listener, Accepted accepted)
    : broker_(broker),
      session_(std::move(session)),
      listener_(listener),
      accepted_(std::move(accepted)),
      event_(link, [this](uint32_t ready) { oort::within(broker_.name, [&] { step(ready); }); }) {
  if (!broker.tls) {
    event_.schedule();
    return;
  }
  link.offload(
      [this] { tls_ = std::make_shared<Tls>(*broker_.tls, broker_.host, broker_.host_is_address); },
      [this] { event_.schedule(); });
}

void Dialer::step(uint32_t ready) {
  if (addresses_.empty()) find_addresses();
  if (addresses_.empty()) return event_.schedule(lookup_poll);
  try {
    if (!client_) return dial();
    if (ready == 0) throw oort::Error::unavailable("the broker does not answer");
    converse();
  } catch (const oort::Error& failure) {
    return try_another(failure);
  }
  if (!client_->welcome()) return;
  event_.unwatch();
  event_.cancel();
  accepted_(std::move(client_));
}

void Dialer::find_addresses() {
  if (broker_.host_is_address) {
    addresses_ = {broker_.host};
  } else if (!lookup_) {
    lookup_.emplace(broker_.host);
  } else if (lookup_->finished()) {
    addresses_ = lookup_->addresses();
  }
}

void Dialer::dial() {
  reached_ = false;
  client_ = std::make_unique<Client>(broker_, addresses_[address_], broker_.versions[version_],
                                     session_, tls_, listener_);
  event_.watch(client_->socket().descriptor(), OORT_WRITABLE);
  event_.schedule(address_ + 1 < addresses_.size() ? short_patience : broker_.keep_alive);
}

void Dialer::converse() {
  if (!reached_) {
    client_->socket().check_connected();
    reached_ = true;
    event_.schedule(broker_.keep_alive);
  }
  client_->read();
  if (client_->welcome()) return;
  client_->write();
  event_.watch(client_->socket().descriptor(),
               OORT_READABLE | (client_->wants_to_write() ? OORT_WRITABLE : 0));
}

void Dialer::try_another(const oort::Error& failure) {
  const bool version_in_doubt = client_ && client_->version_in_doubt();
  const bool reached = client_ && reached_;
  hang_up();
  if (version_in_doubt && version_ + 1 < broker_.versions.size()) {
    ++version_;
  } else if (!reached && address_ + 1 < addresses_.size()) {
    ++address_;
  } else {
    throw failure;
  }
  event_.schedule();
}

void Dialer::hang_up() {
  event_.unwatch();
  event_.cancel();
  client_.reset();
}

}  // namespace mqtt
