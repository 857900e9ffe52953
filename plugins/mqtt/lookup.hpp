#pragma once

#include <memory>
#include <string>
#include <vector>

namespace mqtt {

/// Finds a host's addresses without blocking. A call of getaddrinfo cannot be given up, and so
/// would hold up a stop for as long as the name servers are silent; this can be dropped at any
/// time.
/// Only for the loop's thread.
class Lookup {
 public:
  explicit Lookup(const std::string& host);
  Lookup(const Lookup&) = delete;
  Lookup& operator=(const Lookup&) = delete;
  ~Lookup();

  [[nodiscard]] bool finished() const;
  /// Once finished: at least one numeric address, best first. Throws if there is none.
  [[nodiscard]] std::vector<std::string> addresses() const;

 private:
  struct Request;
  std::unique_ptr<Request> request_;
};

}  // namespace mqtt
