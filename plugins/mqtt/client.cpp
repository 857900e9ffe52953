#include "client.hpp"

#include <fmt/format.h>
#include <mqtt_protocol.h>

#include "diversion.hpp"

namespace mqtt {
namespace {

mosquitto* make_handle(const Session& session, void* owner) {
  [[maybe_unused]] static const int initialised = mosquitto_lib_init();
  mosquitto* handle = mosquitto_new(session.client_id.c_str(), !session.resumes, owner);
  if (handle == nullptr) throw oort::Error::from_errno("cannot make a client", OORT_UNAVAILABLE);
  return handle;
}

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

std::string describe_status(int status) {
  // EPROTO stands for any failure under TLS, and those of TLS itself have their own words.
  if (status == MOSQ_ERR_ERRNO && errno == EPROTO) status = MOSQ_ERR_CONN_LOST;
  switch (status) {
    case MOSQ_ERR_CONN_LOST:
      return "the connection was closed";
    case MOSQ_ERR_KEEPALIVE:
      return "the broker does not answer the keep-alive ping";
    case MOSQ_ERR_PROTOCOL:
    case MOSQ_ERR_MALFORMED_PACKET:
      return "the peer's answer is not valid MQTT";
    default:
      return mosquitto_strerror(status);
  }
}

}  // namespace

std::string describe_reason(int reason) {
  return fmt::format("{} (0x{:02X})", mosquitto_reason_string(reason), reason);
}

Client::Client(const Broker& broker, const std::string& address, Version version,
               const Session& session, std::shared_ptr<Tls> tls, Listener& listener)
    : listener_(listener),
      version_(version),
      keep_alive_(broker.keep_alive),
      tls_(std::move(tls)),
      handle_(make_handle(session, this)) {
  mosquitto* handle = handle_.get();
  check(mosquitto_threaded_set(handle, true));  // Or else it writes whenever it has queued.
  check(mosquitto_int_option(handle, MOSQ_OPT_PROTOCOL_VERSION, static_cast<int>(version)));
  check(mosquitto_int_option(handle, MOSQ_OPT_RECEIVE_MAXIMUM, UINT16_MAX));
  check(mosquitto_int_option(handle, MOSQ_OPT_SEND_MAXIMUM, UINT16_MAX));
  check(mosquitto_int_option(handle, MOSQ_OPT_TCP_NODELAY, 1));
  check(mosquitto_username_pw_set(handle, or_null(broker.username), or_null(broker.password)));
  if (tls_) {
    check(mosquitto_int_option(handle, MOSQ_OPT_SSL_CTX_WITH_DEFAULTS, 0));
    check(mosquitto_void_option(handle, MOSQ_OPT_SSL_CTX, tls_->context()));
  }
  listen();
  connect(broker, address, session);
}

template <class Body>
void Client::relay(void* self, Body body) noexcept {
  auto& client = *static_cast<Client*>(self);
  try {
    if (!client.failure_) body(client);
  } catch (...) {
    client.failure_ = std::current_exception();
  }
  ++client.heard_;
  errno = 0;  // The library takes EAGAIN, whoever left it, for the end of the input.
}

void Client::listen() {
  using List = const mosquitto_property*;
  mosquitto* handle = handle_.get();
  mosquitto_connect_v5_callback_set(
      handle, [](mosquitto*, void* self, int reason, int flags, List properties) {
        relay(self, [&](Client& client) { client.on_connack(reason, flags, properties); });
      });
  mosquitto_disconnect_callback_set(handle, [](mosquitto*, void* self, int reason) {
    if (reason < MQTT_RC_UNSPECIFIED) return;  // It is a status, which the caller gets as well.
    relay(self, [&](Client&) {
      throw oort::Error::unavailable("the broker disconnected: " + describe_reason(reason));
    });
  });
  mosquitto_message_v5_callback_set(
      handle, [](mosquitto*, void* self, const mosquitto_message* message, List properties) {
        relay(self, [&](Client& client) {
          client.holds_ |= message->qos > 0;
          client.listener_.on_message(*message, properties);
        });
      });
  mosquitto_publish_v5_callback_set(handle, [](mosquitto*, void* self, int id, int reason, List) {
    relay(self, [&](Client& client) {
      if (client.writing_) return client.buffered_ids_.push_back(id);
      client.listener_.on_published(id, reason);
    });
  });
  mosquitto_subscribe_callback_set(handle, [](mosquitto*, void* self, int, int, const int* grants) {
    relay(self, [&](Client& client) { client.listener_.on_subscribed(grants[0]); });
  });
  mosquitto_unsubscribe_callback_set(handle, [](mosquitto*, void* self, int) {
    relay(self, [](Client& client) { client.listener_.on_unsubscribed(); });
  });
}

void Client::connect(const Broker& broker, const std::string& address, const Session& session) {
  if (version_ == Version::v5) {
    // Only the blocking connect takes properties. Without a host, it stores them and goes no
    // further.
    Properties properties;
    properties.add_session_expiry(session.expiry_seconds);
    mosquitto_connect_bind_v5(handle_.get(), nullptr, 0, 0, nullptr, properties.list());
  }
  check(mosquitto_connect_async(handle_.get(), address.c_str(), broker.port,
                                static_cast<int>(keep_alive_.count())));
  socket_ = std::make_unique<BufferedSocket>(mosquitto_socket(handle_.get()));
}

void Client::on_connack(int reason, int flags, const mosquitto_property* properties) {
  version_in_doubt_ =
      reason == CONNACK_REFUSED_PROTOCOL_VERSION || reason == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION;
  if (reason >= MQTT_RC_UNSPECIFIED) {
    throw oort::Error::unavailable("Connection Refused: " + describe_reason(reason));
  }
  if (reason != CONNACK_ACCEPTED) throw oort::Error::unavailable(mosquitto_connack_string(reason));

  Welcome welcome{version_, keep_alive_, (flags & 1) != 0};
  uint16_t seconds = 0;
  mosquitto_property_read_int16(properties, MQTT_PROP_SERVER_KEEP_ALIVE, &seconds, false);
  if (seconds != 0) welcome.keep_alive = std::chrono::seconds(seconds);
  mosquitto_property_read_int16(properties, MQTT_PROP_RECEIVE_MAXIMUM, &welcome.receive_maximum,
                                false);
  mosquitto_property_read_int32(properties, MQTT_PROP_MAXIMUM_PACKET_SIZE,
                                &welcome.maximum_packet_size, false);
  mosquitto_property_read_byte(properties, MQTT_PROP_MAXIMUM_QOS, &welcome.maximum_qos, false);
  mosquitto_property_read_byte(properties, MQTT_PROP_RETAIN_AVAILABLE, &welcome.retain_available,
                               false);
  welcome_ = welcome;
}

template <class... Parameters, class... Arguments>
void Client::call(int (*function)(mosquitto*, Parameters...), Arguments... arguments) {
  const Diversion diversion(mosquitto_socket(handle_.get()), *socket_);
  errno = 0;
  check(function(handle_.get(), arguments...));
}

bool Client::read() {
  call(mosquitto_loop_read, 1);
  if (mosquitto_socket(handle_.get()) < 0) check(MOSQ_ERR_CONN_LOST);
  if (errno == EAGAIN) return false;
  if (errno != 0 && handshake() != nullptr) {  // The library overlooks this.
    throw oort::Error::from_errno("the TLS handshake was cut off", OORT_UNAVAILABLE);
  }
  return true;
}

void Client::write() {
  if (!wants_to_write() || handshake() != nullptr) return;
  if (!welcome_ && !std::exchange(version_in_doubt_, true) && tls_) divert(tls_session(), *socket_);
  if (!holds_) {
    writing_ = true;
    call(mosquitto_loop_write, 1);
    writing_ = false;
  }
  if (socket_->flush()) {
    for (const int id : buffered_ids_) listener_.on_published(id, MQTT_RC_SUCCESS);
    buffered_ids_.clear();
  } else if (errno != EAGAIN) {
    while (read()) {  // The broker's last words may say why it has gone.
    }
    check(MOSQ_ERR_CONN_LOST);
  }
}

bool Client::wants_to_write() const {
  if (const SSL* session = handshake()) return SSL_want_write(session);
  return socket_->has_output() || (!holds_ && mosquitto_want_write(handle_.get()));
}

int Client::publish(const Publication& publication) {
  int id = 0;
  call(mosquitto_publish_v5, &id, publication.topic.c_str(),
       static_cast<int>(publication.payload.size()), publication.payload.data(), publication.qos,
       publication.retained, publication.properties.list());
  return id;
}

void Client::subscribe(const std::string& filter, int qos) {
  call(mosquitto_subscribe_v5, nullptr, filter.c_str(), qos, MQTT_SUB_OPT_SEND_RETAIN_NEW, nullptr);
}

void Client::unsubscribe(const std::string& filter) {
  call(mosquitto_unsubscribe, nullptr, filter.c_str());
}

void Client::keep_alive() { call(mosquitto_loop_misc); }

void Client::disconnect() {
  try {
    call(mosquitto_disconnect);
    write();
  } catch (const oort::Error&) {
    // The link is gone already, which is all that was wanted.
  }
}

SSL* Client::tls_session() const { return static_cast<SSL*>(mosquitto_ssl_get(handle_.get())); }

/// The TLS session while its handshake lasts, or else null.
SSL* Client::handshake() const {
  SSL* session = welcome_ ? nullptr : tls_session();
  return session != nullptr && SSL_is_init_finished(session) == 0 ? session : nullptr;
}

void Client::check(int status) {
  if (failure_) std::rethrow_exception(failure_);
  if (status == MOSQ_ERR_SUCCESS) return;
  const std::string tls_failure = tls_ ? tls_->take_failure() : "";
  throw oort::Error::unavailable(tls_failure.empty() ? describe_status(status) : tls_failure);
}

}  // namespace mqtt
