#pragma once

#include "oort/settings.hpp"

namespace oort::cache {

/// The cache's settings: under `sink` in the configuration, and on each sink.
struct Settings {
  struct Config {
    bool enabled = true;
    int64_t memory_rows = 1024;
    std::optional<int64_t> max_rows{};
    std::optional<int64_t> max_bytes{};
    std::optional<std::chrono::milliseconds> max_age{};
    int64_t page_rows = 256;
    int64_t max_dead_letters = 10'000;
    bool clean_at_stop = false;
    std::chrono::milliseconds ack_timeout{10'000};
    std::chrono::milliseconds resend_interval{0};
    bool resend_apart = false;
    int64_t resend_priority = 0;
    std::string resend_destination{};
    std::string resend_indicator{};
  };

  static constexpr int64_t unbounded = std::numeric_limits<int64_t>::max();
  static constexpr auto settings = oort::settings(
      optional("enableCache", &Config::enabled, "Keep undelivered rows on disk"),
      optional("memoryCacheThreshold", &Config::memory_rows,
               "Rows of a backlog that stay in memory; without the cache, the most that are kept")
          .between(1, unbounded),
      optional("maxDiskCache", &Config::max_rows, "Past this many rows, the oldest are dropped")
          .between(1, unbounded),
      optional("maxCacheBytes", &Config::max_bytes,
               "Past this many bytes, the oldest rows are dropped")
          .between(1, unbounded),
      optional("maxCacheAge", &Config::max_age, "Rows older than this are dropped")
          .between(1, unbounded),
      optional("bufferPageSize", &Config::page_rows, "Rows in a page on disk").between(1, 65536),
      optional("maxDeadLetters", &Config::max_dead_letters,
               "Past this many dead letters, the oldest are dropped")
          .between(1, unbounded),
      optional("cleanCacheAtStop", &Config::clean_at_stop, "Drop the backlog when the rule stops"),
      optional("ackTimeout", &Config::ack_timeout,
               "A link that answers nothing for this long is given up and made anew")
          .between(1, unbounded),
      optional("resendInterval", &Config::resend_interval, "Pause between messages of a backlog"),
      optional("resendAlterQueue", &Config::resend_apart,
               "Send new rows beside a backlog rather than behind it, which gives up order"),
      optional("resendPriority", &Config::resend_priority,
               "With resendAlterQueue: -1 sends new rows first, 1 the backlog, 0 takes turns")
          .between(-1, 1),
      optional("resendDestination", &Config::resend_destination,
               "The topic, or its like, for messages of a backlog"),
      optional("resendIndicatorField", &Config::resend_indicator,
               "A field that is set to true in rows of a backlog"));
};

}  // namespace oort::cache
