#pragma once

#include <list>
#include <string>

#include "oort/host.hpp"

namespace mqtt {

/// Tells an instance from all others, on any machine, and is the same after a restart.
std::string instance_name(const oort::Host& host);

/// A client id of the form that every broker must accept. The same `seed` gives the same id.
std::string stable_client_id(std::string_view seed);
std::string random_client_id();

/// One user's wish for a client id that was configured, for as long as it lives.
///
/// A broker evicts a client when another comes with its id, so only one user gets the id as it was
/// written, and the others get it with a suffix. A source wishes from its creation on, so that no
/// sink takes the id first and wipes out the source's session.
class ClientIdClaim {
 public:
  /// Claims with the same `user` are no rivals.
  ClientIdClaim(const std::string& broker, std::string id, std::string user);
  ClientIdClaim(const ClientIdClaim&) = delete;
  ClientIdClaim& operator=(const ClientIdClaim&) = delete;
  ~ClientIdClaim();

  /// The id to connect with. A user keeps the one that it had `before`, if it can.
  std::string settle(std::string_view before = {});

 private:
  enum class Standing { yielded, wishes, holds };
  struct Entry {
    std::string broker;
    std::string id;
    std::string user;
    Standing standing = Standing::wishes;
  };
  static std::list<Entry>& entries();

  std::list<Entry>::iterator entry_;
};

}  // namespace mqtt
