#pragma once

#include <functional>

#include "client.hpp"
#include "lookup.hpp"
#include "oort/link.hpp"

namespace mqtt {

/// One attempt to be accepted by a broker: at each of its addresses in turn, and with each protocol
/// version. If none works, it takes the link down.
class Dialer {
 public:
  using Accepted = std::function<void(std::unique_ptr<Client>)>;

  /// `broker` and `listener` must outlive it. `accepted` is called later, at most once.
  Dialer(const oort::Link& link, const Broker& broker, Session session, Client::Listener& listener,
         Accepted accepted);

 private:
  void step(uint32_t ready);
  void find_addresses();
  void dial();
  void converse();
  void try_another(const oort::Error& failure);
  void hang_up();

  const Broker& broker_;
  Session session_;
  Client::Listener& listener_;
  Accepted accepted_;
  std::shared_ptr<Tls> tls_;
  std::optional<Lookup> lookup_;
  std::vector<std::string> addresses_;
  size_t address_ = 0;
  size_t version_ = 0;
  bool reached_ = false;
  std::unique_ptr<Client> client_;
  oort::Event event_;
};

}  // namespace mqtt
