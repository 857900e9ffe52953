// Gives libmosquitto buffered I/O.
//
// Left alone, it reads a packet with three or four system calls, writes each with one more, and
// spends another on waking a thread that does not exist here. Together they cost several times as
// much as all else that is done with a message. It has no hook for I/O, so for the length of a call
// its imports of `read` and `write` are pointed elsewhere, in the table that the dynamic linker
// filled in. No other library is affected, and nothing is left behind to outlive this plugin.
//
// Only speed depends on this: a libmosquitto without those imports uses its socket directly.
#pragma once

#include <openssl/ssl.h>

#include "buffered_socket.hpp"

namespace mqtt {

/// While it lives, libmosquitto on this thread uses `socket` in place of its `descriptor`, and
/// wakes nobody. Only for the loop's thread, and one at a time.
class Diversion {
 public:
  Diversion(int descriptor, BufferedSocket& socket);
  Diversion(const Diversion&) = delete;
  Diversion& operator=(const Diversion&) = delete;
  ~Diversion();

 private:
  static ssize_t read(int descriptor, void* into, size_t size);
  static ssize_t write(int descriptor, const void* bytes, size_t size);

  int descriptor_;
  BufferedSocket& socket_;
  void* usual_read_;
  void* usual_write_;
};

/// Under TLS it is OpenSSL that uses the socket. This diverts it for good, so `socket` must outlive
/// the session.
void divert(SSL* session, BufferedSocket& socket);

}  // namespace mqtt
