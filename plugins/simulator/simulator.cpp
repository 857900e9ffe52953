#include <chrono>

#include "oort/source.hpp"

namespace {

using Clock = std::chrono::steady_clock;

/// Plays a list of rows, one at each tick.
class Simulator {
 public:
  struct Config {
    oort::OwnedValue data;
    std::chrono::milliseconds interval{1000};
    bool loop = true;
  };
  static constexpr auto settings = oort::settings(
      oort::optional("data", &Config::data, "The rows, as a list of objects; or else one sample"),
      oort::optional("interval", &Config::interval, "Time between rows; 0 is as fast as they go"),
      oort::optional("loop", &Config::loop, "Begin again after the last row, rather than end"));

  Simulator(Config config, oort::SourceHost host)
      : config_(std::move(config)), host_(host), tick_(host, [this](uint32_t) { play(); }) {
    if (config_.data->is_missing()) config_.data.assign(sample(oort::OwnedArena().get()));
    if (config_.data->is_object()) {
      config_.data = oort::OwnedValue(oort::Value::array({&*config_.data, 1}));
    }
    if (!config_.data->is_array() || config_.data->size == 0 ||
        !std::ranges::all_of(config_.data->items(), &oort::Value::is_object)) {
      throw oort::Error("data must be a list of one or more objects");
    }
  }

  [[nodiscard]] static uint32_t flags() { return OORT_SOURCE_WAITS; }

  void connect(std::string_view /*position*/) {
    host_.up();
    resume();
  }
  void disconnect() { tick_.cancel(); }
  void resume() {
    due_ = std::max(due_, Clock::now());
    wait();
  }

 private:
  static constexpr size_t largest_batch = 1024;

  static oort::Value sample(oort::Arena arena) {
    return arena.object({{"temperature", oort::Value::real(22.5)},
                         {"humidity", oort::Value::integer(50, OORT_VALUE_UNDECLARED)}});
  }

  [[nodiscard]] bool finished() const { return !config_.loop && played_ == config_.data->size; }

  void wait() {
    if (finished()) return;
    tick_.schedule(std::chrono::ceil<std::chrono::microseconds>(due_ - Clock::now()));
  }

  /// Sends every row that is due, so that the rate holds when the loop is late.
  void play() {
    const oort::Arena arena = host_.arena();
    const auto rows = config_.data->items();
    const Clock::time_point now = Clock::now();
    batch_.clear();
    for (; due_ <= now && !finished() && batch_.size() < largest_batch; due_ += config_.interval) {
      batch_.push_back({arena.clone(rows[played_++ % rows.size()]), oort::Value(), 0});
    }
    const bool has_room = host_.push({.messages = arena.copy<oort_message>(batch_)});
    if (finished()) return host_.end();
    if (has_room) wait();
  }

  Config config_;
  oort::SourceHost host_;
  oort::Event tick_;
  std::vector<oort_message> batch_;
  Clock::time_point due_;
  size_t played_ = 0;
};

}  // namespace

OORT_PLUGIN("simulator", OORT_VERSION,
            oort::source<Simulator>("simulator", "Plays a list of rows, one at each tick"));
