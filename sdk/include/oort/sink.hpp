// Writing a sink. abi/sink.h has the contract. There are two forms.
//
// The plain form may block. It is constructed for each connection, off the loop, and a constructor
// that throws is a link that is down:
//
//   class MySink {
//    public:
//     explicit MySink(Config config);
//     oort::Delivery send(const oort::Message& message);
//   };
//
// The asynchronous form runs on the loop, and answers through its host:
//
//   class MySink {
//    public:
//     MySink(Config config, oort::SinkHost host);
//     uint32_t window() const;
//     void connect();
//     void disconnect();
//     void send(const oort::Shipment& shipment);
//   };
//
// Either may have `uint32_t flags()`, which the plain form makes static. An exception takes the
// link down.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>

#include "oort/abi/sink.h"
#include "oort/detail/linked.hpp"

namespace oort {

struct Message : oort_outgoing {
  [[nodiscard]] std::string_view text() const { return view(payload); }
  /// This message's value of a per-message setting, at its `setting_index`; or else `configured`.
  [[nodiscard]] std::string_view setting(size_t index, std::string_view configured) const {
    return settings != nullptr ? Value(settings[index]).text() : configured;
  }
};

struct Shipment {
  std::span<const Message> messages;
  uint64_t ticket;
  std::string_view preamble;
};

/// What became of a message.
struct Delivery {
  static Delivery delivered() { return {}; }
  static Delivery retry(std::string reason) { return {OORT_RETRY, std::move(reason)}; }
  static Delivery busy(std::string reason, std::chrono::milliseconds wait = {}) {
    return {OORT_BUSY, std::move(reason), wait};
  }
  static Delivery rejected(std::string reason) { return {OORT_REJECTED, std::move(reason)}; }

  oort_outcome outcome = OORT_DELIVERED;
  std::string reason{};
  std::chrono::milliseconds wait{};
};

class SinkHost : public Link {
 public:
  explicit SinkHost(const oort_host* host)
      : Link(host), table_(&service<oort_sink_host>(OORT_SINK_HOST_1)) {}

  void answer(uint64_t ticket, uint64_t count, const Delivery& delivery) const {
    const oort_answer answer{ticket, count, lend(delivery.reason),
                             static_cast<uint32_t>(delivery.wait.count()), delivery.outcome};
    table_->answer(abi(), &answer);
  }

 private:
  const oort_sink_host* table_;
};

namespace detail {

template <class T>
struct SettingsOf {
  struct Config {};
  static constexpr std::tuple<> settings{};
};

template <Configured T>
struct SettingsOf<T> {
  using Config = typename T::Config;
  static constexpr auto settings = T::settings;
};

/// The asynchronous form of a plain sink. One shipment at a time is with the blocking pool.
template <class T>
class BlockingSink : public SettingsOf<T> {
 public:
  using Config = typename SettingsOf<T>::Config;

  BlockingSink(Config config, SinkHost host) : config_(std::move(config)), host_(host) {}

  [[nodiscard]] static uint32_t window() { return 1024; }

  void connect() {
    host_.offload(
        [this] {
          if constexpr (Configured<T>) {
            sink_.reset(construct<T, Host>(host_.abi(), Config(config_)));
          } else {
            sink_.reset(construct<T, Host>(host_.abi()));
          }
        },
        [this] { host_.up(); });
  }

  void disconnect() {
    sink_.reset();
    waiting_.clear();
  }

  void send(const Shipment& shipment) {
    waiting_.push_back(shipment);
    if (waiting_.size() == 1) start();
  }

 private:
  static bool failed(const Delivery& delivery) {
    return delivery.outcome == OORT_RETRY || delivery.outcome == OORT_BUSY;
  }

  void start() {
    host_.offload([this, shipment = waiting_.front()] { deliver(shipment); }, [this] { report(); });
  }

  void deliver(const Shipment& shipment) {
    outcomes_.clear();
    for (const Message& message : shipment.messages) {
      try {
        outcomes_.push_back(sink_->send(message));
      } catch (const std::exception& failure) {
        outcomes_.push_back(Delivery::retry(failure.what()));
      }
      if (failed(outcomes_.back())) return;
    }
  }

  void report() {
    uint64_t ticket = waiting_.front().ticket;
    for (const Delivery& outcome : outcomes_) host_.answer(ticket++, 1, outcome);
    if (failed(outcomes_.back())) return;  // The host will disconnect.
    waiting_.pop_front();
    if (!waiting_.empty()) start();
  }

  Config config_;
  SinkHost host_;
  std::unique_ptr<T> sink_;
  std::deque<Shipment> waiting_;
  std::vector<Delivery> outcomes_;
};

}  // namespace detail

template <class T>
Component sink(const char* name, const char* description = "") {
  constexpr bool asynchronous = requires { &T::connect; };
  using Sink = std::conditional_t<asynchronous, T, detail::BlockingSink<T>>;
  using Self = detail::Linked<Sink, SinkHost>;
  static constexpr oort_sink table{
      .flags = []([[maybe_unused]] void* self) -> uint32_t {
        if constexpr (!requires { &T::flags; }) {
          return 0;
        } else if constexpr (asynchronous) {
          return Self::of(self).flags();
        } else {
          return T::flags();
        }
      },
      .window = [](void* self) -> uint32_t { return Self::of(self).window(); },
      .connect = [](void* self) { Self::attempt(self, std::mem_fn(&Sink::connect)); },
      .disconnect = [](void* self) { Self::attempt(self, std::mem_fn(&Sink::disconnect)); },
      .send =
          [](void* self, const oort_shipment* shipment) {
            const std::span messages(static_cast<const Message*>(shipment->messages),
                                     shipment->count);
            Self::attempt(self, [&](Sink& sink) {
              sink.send(Shipment{messages, shipment->ticket, view(shipment->preamble)});
            });
          }};
  return Self::describe(name, description, {OORT_SINK_1, &table});
}

}  // namespace oort
