// Feeds a broker on 127.0.0.1 with the lines of a file, and collects what a rule makes of them.
// Prints "ready" once subscribed, and at the end the seconds from the first result to the last.

#include <mosquitto.h>

#include <chrono>
#include <condition_variable>
#include <fstream>
#include <iostream>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::chrono::seconds patience(10);
constexpr int qos = 1;
/// For each message libmosquitto walks through all in flight, so with no limit it never catches up.
constexpr int most_in_flight = 256;

void check(int status) {
  if (status != MOSQ_ERR_SUCCESS) throw std::runtime_error(mosquitto_strerror(status));
}

/// Counts what happens on one thread, for another to wait on.
class Tally {
 public:
  void add() {
    const std::scoped_lock lock(mutex_);
    last_ = Clock::now();
    if (++count_ == 1) first_ = last_;
    if (count_ == wanted_) reached_.notify_one();
  }

  /// Returns false if nothing more happens for a long time before the count is reached.
  bool wait_for(size_t wanted) {
    std::unique_lock lock(mutex_);
    wanted_ = wanted;
    const Clock::time_point start = Clock::now();
    while (count_ < wanted) {
      const Clock::time_point deadline = std::max(start, last_) + patience;
      if (Clock::now() >= deadline) return false;
      reached_.wait_until(lock, deadline);
    }
    return true;
  }

  Seconds span() {
    const std::scoped_lock lock(mutex_);
    return last_ - first_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable reached_;
  size_t count_ = 0;
  size_t wanted_ = 0;
  Clock::time_point first_;
  Clock::time_point last_;
};

/// A client with a thread of its own.
class Client {
 public:
  Client(int port, int version) : handle_(mosquitto_new(nullptr, true, this), mosquitto_destroy) {
    mosquitto* handle = handle_.get();
    check(mosquitto_int_option(handle, MOSQ_OPT_PROTOCOL_VERSION, version));
    check(mosquitto_int_option(handle, MOSQ_OPT_RECEIVE_MAXIMUM, UINT16_MAX));
    check(mosquitto_int_option(handle, MOSQ_OPT_SEND_MAXIMUM, most_in_flight));
    check(mosquitto_int_option(handle, MOSQ_OPT_TCP_NODELAY, 1));
    const auto answered = [](mosquitto*, void* self, auto...) { of(self).answers_.add(); };
    mosquitto_connect_callback_set(handle, answered);
    mosquitto_subscribe_callback_set(handle, answered);
    mosquitto_publish_callback_set(handle, answered);
    mosquitto_message_callback_set(handle, [](mosquitto*, void* self, const auto* message) {
      of(self).payloads_.append(static_cast<const char*>(message->payload), message->payloadlen);
      of(self).payloads_.push_back('\n');
      of(self).messages.add();
    });
    request(mosquitto_connect(handle, "127.0.0.1", port, 60));
    check(mosquitto_loop_start(handle));
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { stop(); }

  void subscribe(const char* topic) {
    request(mosquitto_subscribe(handle_.get(), nullptr, topic, qos));
  }
  void publish(const char* topic, std::string_view payload) {
    request(mosquitto_publish(handle_.get(), nullptr, topic, static_cast<int>(payload.size()),
                              payload.data(), qos, false));
  }
  void wait_for_answers() {
    if (!answers_.wait_for(requests_)) throw std::runtime_error("the broker does not answer");
  }

  /// Disconnects, and returns the payloads that came, one to a line.
  const std::string& stop() {
    mosquitto_disconnect(handle_.get());
    mosquitto_loop_stop(handle_.get(), false);
    return payloads_;
  }

  Tally messages;

 private:
  static Client& of(void* self) { return *static_cast<Client*>(self); }

  void request(int status) {
    check(status);
    ++requests_;
  }

  std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)> handle_;
  size_t requests_ = 0;
  Tally answers_;
  std::string payloads_;
};

void publish_lines(int port, const char* topic, const char* path, double rate, size_t burst) {
  std::ifstream input(path);
  if (!input) throw std::runtime_error(std::string("cannot read ") + path);
  if (burst == 0) throw std::runtime_error("BURST must be at least 1");
  Client publisher(port, MQTT_PROTOCOL_V311);  // Under MQTT 5, Mosquitto allows only 20 in flight.
  publisher.wait_for_answers();
  const Clock::time_point start = Clock::now();
  std::string line;
  for (size_t sent = 0; std::getline(input, line); ++sent) {
    if (sent % burst == 0) {
      std::this_thread::sleep_until(start + Seconds(static_cast<double>(sent) / rate));
    }
    publisher.publish(topic, line);
  }
  publisher.wait_for_answers();
}

void run(std::span<char*> arguments) {
  if (arguments.size() != 8) {
    throw std::runtime_error(
        "usage: mqtt_load PORT IN_TOPIC OUT_TOPIC INPUT_FILE RATE BURST EXPECTED OUTPUT_FILE");
  }
  const int port = std::stoi(arguments[0]);
  const double rate = std::stod(arguments[4]);
  check(mosquitto_lib_init());

  Client collector(port, MQTT_PROTOCOL_V5);  // Under 3.1.1, Mosquitto sends only 20 at a time.
  collector.wait_for_answers();
  collector.subscribe(arguments[2]);
  collector.wait_for_answers();
  std::cout << "ready" << std::endl;

  if (rate > 0) publish_lines(port, arguments[1], arguments[3], rate, std::stoul(arguments[5]));
  collector.messages.wait_for(std::stoul(arguments[6]));
  if (!(std::ofstream(arguments[7]) << collector.stop() << std::flush)) {
    throw std::runtime_error(std::string("cannot write ") + arguments[7]);
  }
  std::cout << collector.messages.span().count() << '\n';
}

}  // namespace

int main(int count, char** arguments) {
  try {
    run(std::span(arguments, count).subspan(1));
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << "mqtt_load: " << failure.what() << '\n';
    return 1;
  }
}
