#pragma once

#include <sys/types.h>

#include <array>
#include <span>
#include <string>

#include "socket.hpp"

namespace mqtt {

/// Turns many small reads and writes into few. `read` and `write` behave as the system calls do on
/// a socket that does not block, so that a C library can use them in their place.
class BufferedSocket : public Socket {
 public:
  explicit BufferedSocket(int original) : Socket(original) {}

  ssize_t read(std::span<char> into);
  ssize_t write(std::string_view bytes);
  /// Sends what has been written. If any is left, returns false with the cause in `errno`.
  bool flush();

  /// Input that has left the socket, and so does not make it readable.
  [[nodiscard]] bool has_input() const { return !unread_.empty(); }
  [[nodiscard]] bool has_output() const { return !output_.empty(); }

 private:
  static constexpr size_t capacity = size_t{64} * 1024;

  std::string_view unread_;
  bool drained_ = false;
  std::string output_;
  std::array<char, capacity> input_;
};

}  // namespace mqtt
