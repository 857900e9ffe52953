#pragma once

#include "base/component.hpp"
#include "graph/graph.hpp"

namespace oort::graph {

/// A rule, read from eKuiper's JSON.
struct Rule {
  struct Config {
    bool event_time = false;
    std::chrono::milliseconds late_tolerance{1000};
    std::optional<std::chrono::milliseconds> idle_timeout;
    std::string late_topic;
    bool send_errors = false;
    bool send_nulls = false;
    bool send_meta = false;
    int64_t qos = 1;
    std::chrono::milliseconds checkpoint_interval{10'000};
    std::optional<int64_t> concurrency;
    std::optional<int64_t> buffer_length;
  };
  static constexpr auto settings = oort::settings(
      optional("isEventTime", &Config::event_time,
               "Use the streams' TIMESTAMP rather than arrival time"),
      optional("lateTolerance", &Config::late_tolerance, "How far out of order a row may come"),
      optional("idleTimeout", &Config::idle_timeout,
               "After this long without a row, a stream's event time moves on with the clock")
          .between(1, std::numeric_limits<int64_t>::max()),
      optional("lateTopic", &Config::late_topic, "The memory topic that gets late rows"),
      optional("sendError", &Config::send_errors, R"(Send each failure as a row {"error": …})"),
      optional("sendNilField", &Config::send_nulls, "Write NULL columns out as null"),
      optional("sendMetaToSink", &Config::send_meta, "Add the source's metadata as __meta"),
      optional("qos", &Config::qos, "With 0, state is saved only at a clean stop").between(0, 2),
      optional("checkpointInterval", &Config::checkpoint_interval,
               "The longest time between checkpoints of state that changes"),
      optional("concurrency", &Config::concurrency, "Has no effect"),
      optional("bufferLength", &Config::buffer_length,
               "Has no effect: queues are bounded in bytes"));

  /// With no graph yet.
  Rule(std::string rule_id, const Properties& given_options);
  /// `default_options` lie under the rule's own. Throws an Error that does not name the rule.
  Rule(const Properties& json, const Streams& streams, const Properties& default_options,
       host::Components& components);

  std::string id;
  bool triggered = true;
  Config options;
  Graph graph;
};

}  // namespace oort::graph
