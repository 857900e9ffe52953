#pragma once

#include "dialer.hpp"
#include "pacer.hpp"

namespace mqtt {

/// A client on the host's loop: it dials, reads in bursts, writes and keeps the link alive. A
/// failure takes the link down, after which every call does nothing.
///
/// After a burst with messages to acknowledge, it neither reads nor writes until `acknowledge`. So
/// all that is ever written is due, and all that is due has been written.
class Connection {
 public:
  class Listener : public Client::Listener {
   public:
    virtual void on_connected(Client& client) = 0;
    /// Whether to read on. After false, `proceed` makes the connection ask again.
    [[nodiscard]] virtual bool has_room() const { return true; }
    /// All that could be read for now has been reported.
    virtual void on_burst_end() = 0;
    /// Nothing is waiting for the socket. Queues more, and returns whether there was any.
    virtual bool fill(Client& /*client*/) { return false; }

   protected:
    ~Listener() = default;
  };

  /// `broker` and `listener` must outlive it. The listener hears nothing during this call.
  Connection(const oort::Link& link, const Broker& broker, Session session, Listener& listener);

  /// The listener has room again, or something to `fill` in.
  void proceed();
  /// Acknowledges every message read so far.
  void acknowledge();
  /// Takes leave of the broker without releasing a held acknowledgement. Returns the client, whose
  /// socket is still open, unless the link was not up.
  std::unique_ptr<Client> close();

 private:
  void on_accepted(std::unique_ptr<Client> client);
  void on_ready(uint32_t ready);
  void on_tick();
  [[nodiscard]] bool may_read() const;
  void read_burst();
  void write();
  void wait();
  void watch(uint32_t interest);
  template <class Step>
  void run(Step step);
  std::unique_ptr<Client> detach();

  const Broker& broker_;
  Listener& listener_;
  std::unique_ptr<Client> client_;
  Pacer pacer_;
  Clock::time_point last_read_;
  bool read_scheduled_ = false;
  bool input_waits_ = false;
  uint32_t interest_ = 0;
  oort::Event io_;
  oort::Event tick_;
  Dialer dialer_;
};

}  // namespace mqtt
