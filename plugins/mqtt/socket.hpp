#pragma once

#include <chrono>

namespace mqtt {

/// A second descriptor for a socket of libmosquitto's. The library closes its own without warning,
/// which must not happen to one that the loop watches.
class Socket {
 public:
  explicit Socket(int original);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  [[nodiscard]] int descriptor() const { return descriptor_; }

  /// Once the socket has been ready: throws if it did not connect.
  void check_connected() const;

  /// Blocks until the peer has read all that was written and hung up, or the time is over. Closing
  /// with input unread resets the connection instead, and the peer may then drop its own input.
  void linger(std::chrono::milliseconds limit) const;

 private:
  int descriptor_;
};

}  // namespace mqtt
