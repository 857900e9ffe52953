#include "socket.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "oort/error.hpp"

namespace mqtt {

Socket::Socket(int original) : descriptor_(fcntl(original, F_DUPFD_CLOEXEC, 0)) {
  if (descriptor_ < 0) throw oort::Error::from_errno("cannot open a socket", OORT_UNAVAILABLE);
  fcntl(original, F_SETFD, FD_CLOEXEC);
}

Socket::~Socket() { close(descriptor_); }

void Socket::check_connected() const {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  if (getpeername(descriptor_, reinterpret_cast<sockaddr*>(&peer), &size) == 0) return;
  int cause = 0;
  size = sizeof cause;
  getsockopt(descriptor_, SOL_SOCKET, SO_ERROR, &cause, &size);
  if (cause == ECONNRESET || cause == EPIPE)
    return;  // It did, and the input may say what followed.
  // A refusal that came at once has been taken by the first write of the TLS handshake.
  throw oort::Error::unavailable(
      std::generic_category().message(cause != 0 ? cause : ECONNREFUSED));
}

void Socket::linger(std::chrono::milliseconds limit) const {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + limit;
  shutdown(descriptor_, SHUT_WR);
  std::array<char, 16384> discarded{};
  pollfd input{descriptor_, POLLIN, 0};
  while (limit.count() > 0 && poll(&input, 1, static_cast<int>(limit.count())) > 0 &&
         read(descriptor_, discarded.data(), discarded.size()) > 0) {
    limit = std::chrono::floor<std::chrono::milliseconds>(deadline - Clock::now());
  }
}

}  // namespace mqtt
