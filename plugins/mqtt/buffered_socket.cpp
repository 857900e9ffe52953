#include "buffered_socket.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <utility>

namespace mqtt {

ssize_t BufferedSocket::read(std::span<char> into) {
  if (unread_.empty()) {
    if (std::exchange(drained_, false)) {  // No need for a system call to hear that.
      errno = EAGAIN;
      return -1;
    }
    const ssize_t received = recv(descriptor(), input_.data(), input_.size(), 0);
    if (received <= 0) return received;
    unread_ = std::string_view(input_.data(), received);
    drained_ = unread_.size() < input_.size();
  }
  const size_t count = unread_.copy(into.data(), into.size());
  unread_.remove_prefix(count);
  return static_cast<ssize_t>(count);
}

ssize_t BufferedSocket::write(std::string_view bytes) {
  if (output_.size() == capacity && !flush()) return -1;
  bytes = bytes.substr(0, capacity - output_.size());
  output_.append(bytes);
  return static_cast<ssize_t>(bytes.size());
}

bool BufferedSocket::flush() {
  while (!output_.empty()) {
    const ssize_t sent = send(descriptor(), output_.data(), output_.size(), MSG_NOSIGNAL);
    if (sent < 0) return false;
    output_.erase(0, sent);
  }
  return true;
}

}  // namespace mqtt
