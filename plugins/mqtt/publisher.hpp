#pragma once

#include <deque>

#include "client_id.hpp"
#include "connection.hpp"
#include "outlet.hpp"

namespace mqtt {

/// A connection that sinks share. It publishes their messages in the order in which they came, and
/// gives each answer to the sink that is owed it.
class Publisher final : Connection::Listener {
 public:
  struct Settings {
    const Broker& broker;
    const std::string& client_id;  // May be empty.
    const std::string& key;
    bool exactly_once;
  };

  /// For each message, libmosquitto walks through all that are in flight, so more would be slower.
  static constexpr uint32_t most_in_flight = 2048;

  Publisher(const oort::Link& link, const Settings& settings);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  ~Publisher();

  /// The outlet is opened when the connection is up. It must `leave` before it is destroyed.
  void join(Outlet& outlet);
  /// Its unsent messages are forgotten, and it hears no more.
  void leave(Outlet& outlet);
  void send(Outlet& outlet, const oort::Shipment& shipment);

 private:
  struct Waiting {
    Outlet* outlet;
    oort::Shipment rest;
  };
  struct Flight {
    Outlet* outlet;  // Null once it has left.
    uint64_t ticket;
    int id;
  };
  /// Tickets in a row that have been delivered, and not yet answered.
  struct Run {
    Outlet* outlet = nullptr;
    uint64_t ticket = 0;
    uint64_t count = 0;
  };

  std::string client_id(const Settings& settings);
  void on_connected(Client& client) override;
  bool fill(Client& client) override;
  size_t publish_next(Client& client);
  void on_published(int id, int reason) override;
  void on_burst_end() override;
  void answer_run();

  oort::Link link_;
  Broker broker_;
  bool exactly_once_;
  std::optional<ClientIdClaim> claim_;
  std::optional<Welcome> welcome_;
  size_t window_ = 0;
  std::vector<Outlet*> outlets_;
  std::deque<Waiting> waiting_;
  std::deque<Flight> flights_;
  Run run_;
  Clock::time_point last_progress_;
  Connection connection_;
  oort::Event flush_;
};

}  // namespace mqtt
