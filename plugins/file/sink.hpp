#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "group.hpp"
#include "oort/sink.hpp"
#include "output.hpp"

namespace file {

/// Appends to files or to standard output. A message is delivered once it is synced.
///
/// One group of shipments at a time is with the blocking pool, and what arrives meanwhile forms the
/// next. That one also waits a little after a sync, so that it can grow.
class Sink {
 public:
  struct Config {
    std::string path;
    std::string file_type = "lines";
    std::string format = "json";
  };
  static constexpr auto settings = oort::settings(
      oort::required("path", &Config::path, "The file, or - for standard output")
          .address()
          .per_message(),
      oort::optional("fileType", &Config::file_type, "With json, the file is one array")
          .one_of("lines|csv|json"),
      oort::optional("format", &Config::format, "How messages are encoded"));

  Sink(Config config, oort::SinkHost host);

  [[nodiscard]] static uint32_t flags() { return OORT_SINK_APPENDS; }
  [[nodiscard]] static uint32_t window() { return 1U << 17U; }
  void connect();
  void disconnect();
  void send(const oort::Shipment& shipment);

 private:
  using Clock = std::chrono::steady_clock;

  void start_when_due();
  void start();
  void finish();

  // These run on the blocking pool.
  void open();
  oort::Delivery write(const Group::Part& part);

  Config config_;
  oort::SinkHost host_;
  Framing framing_;
  std::optional<Stream> stream_;  // Unless the path is that of regular files.
  std::string last_detour_;       // The last file that took another's records, to log it once.

  std::vector<oort::Shipment> waiting_;
  size_t waiting_messages_ = 0;
  std::vector<oort::Shipment> writing_;
  std::optional<Group> group_;
  Clock::time_point last_sync_;
  oort::Event pause_;
};

}  // namespace file
