#pragma once

#include <deque>

#include "exchange.hpp"
#include "oort/source.hpp"
#include "receipt.hpp"
#include "topic.hpp"

namespace memory {

/// A row on its way from a sink.
struct Publication {
  oort::Value row;
  std::string_view topic;
  std::string_view kind;  // Empty if it has none.
};

/// Takes the rows that sinks publish to matching topics, and holds their receipts until the host
/// is done with them.
class Source {
 public:
  struct Config {
    std::string topic;
  };
  static constexpr auto settings = oort::settings(
      oort::required("datasource", &Config::topic, "The topic, which may have + and #"));

  enum class State { starting, ready, full, disconnected, ended };

  Source(Config config, oort::SourceHost host);
  ~Source();

  [[nodiscard]] static uint32_t flags() { return OORT_SOURCE_LIVE | OORT_SOURCE_WAITS; }
  void connect(std::string_view position);
  void disconnect();
  void resume();
  void done(uint64_t token);

  // For the sinks:

  [[nodiscard]] State state() const { return state_; }
  /// Whether it must get this topic's rows, even if it cannot take them now.
  [[nodiscard]] bool subscribes_to(std::string_view topic) const;
  /// Why rows must be sent again while it is disconnected.
  [[nodiscard]] std::string absence() const;

  /// Copies a row for the next `flush`. It must be ready.
  void take(const Publication& publication, const std::shared_ptr<Receipt>& receipt);
  void flush();
  void on_sink_gone() { end_check_.schedule(); }

 private:
  struct Held {
    uint64_t token;
    std::shared_ptr<Receipt> receipt;
  };

  [[nodiscard]] bool is_connected() const {
    return state_ == State::ready || state_ == State::full;
  }
  [[nodiscard]] oort::Value meta_of(const Publication& publication) const;
  void become(State state);
  void end_if_unfed();

  Filter filter_;
  oort::SourceHost host_;
  oort::Shared<Exchange> exchange_;
  oort::Event end_check_;
  State state_ = State::starting;
  std::vector<oort_message> batch_;
  uint64_t next_token_ = 1;
  std::deque<Held> held_;
};

}  // namespace memory
