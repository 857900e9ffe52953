#include "diversion.hpp"

#include <mosquitto.h>
#include <unistd.h>

#include <cerrno>

#include "handle.hpp"
#include "import.hpp"

namespace mqtt {
namespace {

thread_local const Diversion* current = nullptr;

struct Imports {
  Import read{reinterpret_cast<void*>(&mosquitto_loop_read), "read"};
  Import write{reinterpret_cast<void*>(&mosquitto_loop_write), "write"};
};

Imports& imports() {
  static Imports found;
  return found;
}

BufferedSocket& socket_of(BIO* stream) {
  return *static_cast<BufferedSocket*>(BIO_get_data(stream));
}

int tell_openssl(BIO* stream, int direction, ssize_t result) {
  BIO_clear_retry_flags(stream);
  if (result < 0 && errno == EAGAIN) BIO_set_flags(stream, direction | BIO_FLAGS_SHOULD_RETRY);
  return static_cast<int>(result);
}

BIO_METHOD* make_stream_type() {
  BIO_METHOD* type = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "buffered socket");
  BIO_meth_set_read(type, [](BIO* stream, char* into, int size) {
    return tell_openssl(stream, BIO_FLAGS_READ, socket_of(stream).read(std::span(into, size)));
  });
  BIO_meth_set_write(type, [](BIO* stream, const char* bytes, int size) {
    const ssize_t result = socket_of(stream).write(std::string_view(bytes, size));
    return tell_openssl(stream, BIO_FLAGS_WRITE, result);
  });
  BIO_meth_set_ctrl(type, [](BIO*, int command, long, void*) -> long {
    return command == BIO_CTRL_FLUSH ? 1 : 0;
  });
  return type;
}

}  // namespace

Diversion::Diversion(int descriptor, BufferedSocket& socket)
    : descriptor_(descriptor),
      socket_(socket),
      usual_read_(imports().read.exchange(reinterpret_cast<void*>(&read))),
      usual_write_(imports().write.exchange(reinterpret_cast<void*>(&write))) {
  current = this;
}

Diversion::~Diversion() {
  current = nullptr;
  imports().read.exchange(usual_read_);
  imports().write.exchange(usual_write_);
}

ssize_t Diversion::read(int descriptor, void* into, size_t size) {
  if (current == nullptr || descriptor != current->descriptor_)
    return ::read(descriptor, into, size);
  return current->socket_.read({static_cast<char*>(into), size});
}

ssize_t Diversion::write(int descriptor, const void* bytes, size_t size) {
  if (current == nullptr) return ::write(descriptor, bytes, size);
  if (descriptor != current->descriptor_) return static_cast<ssize_t>(size);  // The wake-up call.
  return current->socket_.write({static_cast<const char*>(bytes), size});
}

void divert(SSL* session, BufferedSocket& socket) {
  static const Handle<BIO_METHOD, BIO_meth_free> type(make_stream_type());
  BIO* stream = BIO_new(type.get());
  if (stream == nullptr) throw std::bad_alloc();
  BIO_set_data(stream, &socket);
  SSL_set_bio(session, stream, stream);
}

}  // namespace mqtt
