#pragma once

#include <exception>
#include <memory>

#include "broker.hpp"
#include "buffered_socket.hpp"
#include "handle.hpp"
#include "properties.hpp"
#include "tls.hpp"

namespace mqtt {

struct Session {
  std::string client_id;
  bool resumes = false;
  uint32_t expiry_seconds = 0;
};

/// What the broker said as it accepted a client.
struct Welcome {
  Version version;
  std::chrono::seconds keep_alive;
  bool session_present = false;
  uint16_t receive_maximum = UINT16_MAX;
  uint32_t maximum_packet_size = UINT32_MAX;
  uint8_t maximum_qos = 2;
  uint8_t retain_available = 1;
};

struct Publication {
  const std::string& topic;
  std::string_view payload;
  int qos;
  bool retained;
  const Properties& properties;
};

/// One libmosquitto client, for the life of one TCP connection. It is never reconnected, because
/// the library would then resend messages that the host resends too.
///
/// No call blocks. Requests are only queued, until `write`. After a call has thrown, it is dead.
class Client {
 public:
  /// Hears what `read` and `write` bring. Requests and messages are known by their packet ids.
  class Listener {
   public:
    virtual void on_message(const mosquitto_message& /*message*/, const mosquitto_property*) {}
    /// The broker has answered, or a message at QoS 0 has been written.
    virtual void on_published(int /*id*/, int /*reason*/) {}
    virtual void on_subscribed(int /*grant*/) {}
    virtual void on_unsubscribed() {}

   protected:
    ~Listener() = default;
  };

  /// Starts to connect to a numeric address. `tls` may be null.
  Client(const Broker& broker, const std::string& address, Version version, const Session& session,
         std::shared_ptr<Tls> tls, Listener& listener);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() = default;

  [[nodiscard]] const BufferedSocket& socket() const { return *socket_; }
  [[nodiscard]] const std::optional<Welcome>& welcome() const { return welcome_; }
  /// Whether CONNECT went out, and the broker has not answered it or does not know its version.
  [[nodiscard]] bool version_in_doubt() const { return version_in_doubt_; }

  /// Reads a packet or more, and returns whether more may be waiting.
  bool read();
  /// How many messages and answers have been read so far.
  [[nodiscard]] uint64_t heard() const { return heard_; }

  /// Writes what is queued, as far as the socket takes it; but nothing while it `holds`.
  void write();
  [[nodiscard]] bool wants_to_write() const;

  /// libmosquitto queues a message's PUBACK as it reads it, and any write would let it out. So from
  /// reading a message above QoS 0 until `release`, the client holds back all of its output.
  [[nodiscard]] bool holds() const { return holds_; }
  void release() { holds_ = false; }

  int publish(const Publication& publication);
  /// Under MQTT 5, only a filter that is new to the session brings retained messages.
  void subscribe(const std::string& filter, int qos);
  void unsubscribe(const std::string& filter);
  /// Queues a ping if one is due, and throws if the last one went unanswered.
  void keep_alive();
  /// Writes DISCONNECT, after what is queued, if it can. It is the last call.
  void disconnect();

 private:
  void listen();
  void connect(const Broker& broker, const std::string& address, const Session& session);
  void on_connack(int reason, int flags, const mosquitto_property* properties);
  template <class Body>
  static void relay(void* self, Body body) noexcept;
  [[nodiscard]] SSL* tls_session() const;
  [[nodiscard]] SSL* handshake() const;
  /// Calls the library with its I/O buffered, and checks the result.
  template <class... Parameters, class... Arguments>
  void call(int (*function)(mosquitto*, Parameters...), Arguments... arguments);
  void check(int status);

  Listener& listener_;
  Version version_;
  std::chrono::seconds keep_alive_;
  std::shared_ptr<Tls> tls_;
  std::unique_ptr<BufferedSocket> socket_;
  Handle<mosquitto, mosquitto_destroy> handle_;
  std::optional<Welcome> welcome_;
  std::exception_ptr failure_;
  uint64_t heard_ = 0;
  std::vector<int> buffered_ids_;  // Of messages at QoS 0 that have yet to reach the socket.
  bool writing_ = false;
  bool holds_ = false;
  bool version_in_doubt_ = false;
};

/// The meaning of an MQTT 5 reason code.
std::string describe_reason(int reason);

}  // namespace mqtt
