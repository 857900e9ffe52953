#pragma once

#include <deque>

#include "base/link_keeper.hpp"
#include "cache/receipt.hpp"
#include "engine/decoder.hpp"
#include "engine/services.hpp"
#include "graph/stream.hpp"
#include "oort/abi/source.h"
#include "operators/source.hpp"

namespace oort::engine {

/// Rows for one source of one rule.
struct Arrival {
  std::shared_ptr<const Input> input;
  operators::SourceRows rows;
  /// Held until the results are safe. Until then, the input counts against the source's room.
  cache::Receipt receipt;
  /// Holding just this delays the source's `done`, but not its reading on.
  cache::Receipt acknowledgement;
};

/// A running source: one plugin instance, its codec, and the rules that read it. It hears that an
/// input is done when the last receipt for it, and for all before it, is let go.
class Feed final : public LinkContext, private LinkKeeper::Endpoint {
 public:
  /// `key` names it across restarts. Throws if the stream's settings are refused.
  Feed(Services& services, const graph::Stream& stream, const Properties& properties,
       const std::string& key, const std::string& rule);

  struct Reader {
    std::function<void(Arrival)> on_rows;
    std::function<void(bool complete)> on_end;  // It is not complete if the source failed.
  };
  /// All readers are added before it starts.
  void add_reader(const operators::Source& source, Reader reader);

  [[nodiscard]] bool is_live() const { return (flags_ & OORT_SOURCE_LIVE) != 0; }
  [[nodiscard]] bool rewinds() const { return (flags_ & OORT_SOURCE_REWINDS) != 0; }

  [[nodiscard]] const std::string& position() const { return position_; }
  /// Goes on from here, and not from the position that it saved itself.
  void rewind(std::string position) { position_ = std::move(position); }
  void start();
  /// In place of `start`: has the peer discard what it holds for this source.
  void retire();
  /// Takes no more input than it must, and closes once what it took is done.
  void stop();
  /// Stops, because all its readers have ended by themselves.
  void dismiss() {
    unwanted_ = true;
    stop();
  }
  /// Closes without acknowledging what is not done.
  void abandon();

  /// Whether it has been read to its end, at least once.
  [[nodiscard]] bool has_loaded() const {
    return ended_ || (progress_.bytes_in_all > 0 && progress_.bytes_read >= progress_.bytes_in_all);
  }
  [[nodiscard]] bool has_failed() const { return failed_; }
  [[nodiscard]] bool is_closed() const { return link_.state() == LinkKeeper::State::idle; }

  struct Progress {
    uint64_t bytes_read = 0;
    uint64_t bytes_in_all = 0;
    uint64_t rows = 0;
  };
  [[nodiscard]] const Progress& progress() const { return progress_; }

  /// A complaint, with its place in the SQL, for each field that a rule reads and no row had.
  struct Absence {
    std::string complaint;
    bool is_slip;  // The rows have a field of nearly that name.
  };
  [[nodiscard]] std::vector<Absence> absent_fields() const;

 private:
  struct Subscription {
    const operators::Source* source;
    std::vector<size_t> columns;
    Reader reader;
  };
  struct Outstanding {
    uint64_t token;
    std::string position;
    bool is_safe = false;
  };
  static const oort_source_host table;

  [[nodiscard]] const void* find_service(std::string_view name) const override;
  [[nodiscard]] Value find_property(std::string_view name) const override;
  void on_up() override;
  void on_down(oort_status status, std::string_view reason) override;
  void connect() override;
  void disconnect() override;

  Input& next_input();
  bool push(const oort_input& pushed);
  void warn_of_slips() const;
  void note_fields(const Input& input, const Value& layout);
  [[nodiscard]] cache::Patience patience() const;
  void end(bool complete);
  void settle();
  void save_position();

  Services& services_;
  std::string key_;
  host::Instance source_;
  const oort_source& calls_;
  uint32_t flags_;
  Decoder decoder_;
  LinkKeeper link_;
  Task settle_;
  Task save_;
  std::vector<Subscription> subscriptions_;

  std::shared_ptr<Input> next_input_;
  std::deque<Outstanding> outstanding_;
  size_t held_bytes_ = 0;
  std::string position_;
  bool saves_position_;
  bool position_changed_ = false;
  bool connected_ = false;
  bool has_pushed_ = false;
  bool paused_ = false;
  bool retiring_ = false;
  bool stopping_ = false;
  bool unwanted_ = false;
  bool ended_ = false;
  bool failed_ = false;

  Progress progress_;
  std::vector<bool> seen_;  // By column.
  std::vector<std::string> sample_keys_;
};

}  // namespace oort::engine
