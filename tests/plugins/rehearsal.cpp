// Stands in for the `mqtt` plugin in the conformance cases, so that they need no waiting.
//
// Its sources play one script of messages, each only once the one before is done, and never end.
// After the last, the process is told to stop. Its sink prints what it is given.
#include <csignal>
#include <cstdio>
#include <list>

#include "oort/sink.hpp"
#include "oort/source.hpp"

namespace {

class Source;

/// The script, and the sources that it is played to.
struct Director {
  Director(const oort::Link& link, oort::OwnedValue steps)
      : script(std::move(steps)), next_step(link, [this](uint32_t) { play(); }) {}

  void play();

  oort::OwnedValue script;  // Steps of {topic, payloads}.
  oort::Event next_step;
  std::list<Source*> connected;
  size_t step = 0;
  size_t awaited = 0;
};

class Source {
 public:
  struct Config {
    std::string topic;
    oort::OwnedValue script;
  };
  static constexpr auto settings = oort::settings(oort::required("datasource", &Config::topic, ""),
                                                  oort::optional("script", &Config::script, ""));

  Source(Config config, oort::SourceHost host) : config_(std::move(config)), host_(host) {
    all.push_back(this);
  }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() { all.remove(this); }

  [[nodiscard]] static uint32_t flags() { return OORT_SOURCE_LIVE | OORT_SOURCE_WAITS; }

  void connect(std::string_view /*position*/) {
    director_ = host_.share<Director>("", config_.script);
    director_->connected.push_back(this);
    host_.up();
    if (director_->connected.size() == all.size()) director_->next_step.schedule();
  }
  void disconnect() {
    director_->connected.remove(this);
    director_.reset();
  }
  void resume() {}
  void done(uint64_t /*token*/) {
    if (--director_->awaited == 0) director_->next_step.schedule();
  }

  bool offer(const oort::Value& step) {
    if (step.find("topic").text() != config_.topic) return false;
    const oort::Arena arena = host_.arena();
    const oort::Value meta = arena.object({{"topic", arena.string(config_.topic)},
                                           {"qos", oort::Value::integer(1)},
                                           {"messageId", oort::Value::integer(1)}});
    std::vector<oort_message> messages;
    for (const oort::Value& payload : step.find("payloads").items())
      messages.push_back({arena.bytes(payload.text()), meta, 0});
    std::ignore =
        host_.push({.messages = arena.copy<oort_message>(messages), .origin = config_.topic});
    return true;
  }

 private:
  static inline std::list<Source*> all;

  Config config_;
  oort::SourceHost host_;
  oort::Shared<Director> director_;
};

void Director::play() {
  for (; awaited == 0 && step < script->size; ++step) {
    for (Source* source : connected) awaited += source->offer(script->items()[step]) ? 1 : 0;
  }
  if (awaited == 0) std::raise(SIGTERM);
}

class Sink {
 public:
  struct Config {
    std::string topic;
  };
  static constexpr auto settings =
      oort::settings(oort::required("topic", &Config::topic, "").per_message());

  Sink(Config config, oort::SinkHost host) : config_(std::move(config)), host_(host) {}

  [[nodiscard]] static uint32_t window() { return 1000; }
  void connect() { host_.up(); }
  void disconnect() {}

  void send(const oort::Shipment& shipment) {
    for (const oort::Message& message : shipment.messages) {
      const std::string record = std::string(message.setting(0, config_.topic)) + '\n' +
                                 std::string(message.text()) + '\0';
      std::fwrite(record.data(), 1, record.size(), stdout);
    }
    host_.answer(shipment.ticket, shipment.messages.size(), oort::Delivery::delivered());
  }

 private:
  Config config_;
  oort::SinkHost host_;
};

}  // namespace

OORT_PLUGIN("rehearsal", "1", oort::source<Source>("mqtt"), oort::sink<Sink>("mqtt"));
