// A clock, a disk and a destination that a test moves by hand, around a real outbox.
#pragma once

#include <deque>

#include "base/log.hpp"
#include "cache/outbox.hpp"
#include "oort/error.hpp"

namespace oort::testing {

using namespace std::chrono_literals;

class ManualScheduler final : public Scheduler {
 public:
  ManualScheduler() { set_time(TimePoint(1h), 1'000'000); }

  void offload(Job work, Job done) override {
    steps_.push_back(std::move(work));
    steps_.push_back(std::move(done));
  }

  void run_ready() {
    do {
      run_round();
    } while (has_ready());
  }
  /// Runs a piece of offloaded work, or reports it. A crash can come between the two.
  bool step_disk() {
    if (steps_.empty()) return false;
    const Job step = std::move(steps_.front());
    steps_.pop_front();
    step();
    run_ready();
    return true;
  }
  void advance(std::chrono::milliseconds time) {
    set_time(now() + time, wall_time() + time.count());
    run_ready();
  }
  /// Lets time pass, with a disk that keeps up.
  void pass(std::chrono::milliseconds time) {
    run_ready();
    advance(time);
    while (step_disk()) {
    }
  }

 private:
  std::deque<Job> steps_;
};

class MemoryDisk final : public store::Disk {
 public:
  enum class Mood { sound, full, fails_after_writing };

  void append(std::span<const store::PagePtr> written) override {
    if (mood != Mood::full) pages.insert(pages.end(), written.begin(), written.end());
    pages_written += written.size();
    if (mood != Mood::sound) throw Error::unavailable("the disk fails");
  }
  void update(std::span<const store::LogRecord> records) override {
    for (const store::LogRecord& record : records) {
      owners_[record.id] = record.owner;
      unsynced_[record.id] = record;
    }
  }
  std::vector<store::PagePtr> read(store::LogId log, store::Position from,
                                   size_t /*bytes*/) override {
    std::vector<store::PagePtr> found;
    for (const store::PagePtr& page : pages) {
      if (page->log == log && page->end > from && found.size() < 3) found.push_back(page);
    }
    return found;
  }
  void put(const store::Values& /*values*/, bool /*synced*/) override {}
  uint64_t free_bytes() override { return free; }

  /// Makes the heads durable, and frees what is before them.
  void sync() {
    synced_ = unsynced_;
    std::erase_if(pages,
                  [&](const store::PagePtr& page) { return page->end <= synced_[page->log].head; });
  }
  void lose_unsynced() { unsynced_ = synced_; }

  store::StoredLog recover(const std::string& owner) {
    store::StoredLog log{{0, owner}};
    for (const store::PagePtr& page : pages) {
      if (owners_[page->log] != owner) continue;
      log.record = {page->log, owner,
                    std::max({log.record.head, page->head, unsynced_[page->log].head}),
                    unsynced_[page->log].notes};
      log.tail = std::max(log.tail, page->end);
      log.bytes += page->data.size();
    }
    return log;
  }

  Mood mood = Mood::sound;
  uint64_t free = UINT64_MAX;
  size_t pages_written = 0;
  std::vector<store::PagePtr> pages;

 private:
  std::map<store::LogId, std::string> owners_;
  std::map<store::LogId, store::LogRecord> unsynced_;
  std::map<store::LogId, store::LogRecord> synced_;
};

/// One process's life: an outbox whose rows are numbers, each sent as one message.
class Rig final : public cache::Destination, public cache::Packager {
 public:
  struct Sent {
    uint64_t ticket;
    int64_t number;
    std::pair<uint64_t, uint64_t> id;
    bool is_resend;
  };
  static constexpr uint64_t floor = 1000;

  explicit Rig(MemoryDisk& disk, const cache::Settings::Config& settings = {})
      : spool(clock, &disk, floor),
        outbox(spool, {disk.recover("backlog"), disk.recover("live"), disk.recover("dead")},
               settings, *this, *this, "sink", [] {}) {
    log::set_level(OORT_LOG_ERROR);
    outbox.start();
    clock.run_ready();
  }

  /// Offers the numbers from `first` to before `end` as one input.
  void offer(
      int64_t first, int64_t end, cache::Patience patience = cache::Patience::waits,
      std::function<void()> on_safe = [] {}) {
    const auto rows = std::make_shared<std::vector<ResultRow>>();
    for (int64_t number = first; number < end; ++number) rows->push_back({Value::integer(number)});
    outbox.append(*rows, rows, std::make_shared<const cache::Claim>(patience, std::move(on_safe)));
    clock.run_ready();
  }

  void answer(const Sent& message, oort_outcome outcome) {
    outbox.answer({message.ticket, 1, lend("because"), 0, outcome});
  }
  /// Lets time pass until the outbox tries to connect, and answers that.
  void connect_with(bool success) {
    while (!is_connecting) clock.pass(50ms);
    is_connecting = false;
    success ? outbox.link_up() : outbox.link_down("refused");
    clock.pass(0ms);
  }
  /// Delivers until nothing is left, and gives the numbers.
  std::vector<int64_t> drain() {
    std::vector<int64_t> numbers;
    for (clock.pass(0ms); !in_flight.empty(); clock.pass(0ms)) {
      numbers.push_back(in_flight.front().number);
      answer(in_flight.front(), OORT_DELIVERED);
      in_flight.pop_front();
    }
    return numbers;
  }

  void connect() override { is_connecting = true; }
  void disconnect() override {
    is_connecting = false;
    on_disconnect();
    in_flight.clear();
    outbox.link_closed();
  }
  [[nodiscard]] uint32_t window() const override { return window_size; }
  [[nodiscard]] bool is_blocked() const override { return false; }
  void send(const oort_shipment& shipment) override {
    for (size_t index = 0; index < shipment.count; ++index) {
      const oort_outgoing& message = shipment.messages[index];
      in_flight.push_back({shipment.ticket + index,
                           message.data.as.integer,
                           {message.id.origin, message.id.sequence},
                           message.created != 0});
      on_send(in_flight.back());
    }
  }

  std::optional<Duration> pack(cache::Log& log, const Request& request,
                               std::vector<cache::Parcel>& parcels) override {
    const auto slice = log.read(request.from);
    if (!slice) return {};
    const auto memory =
        std::make_shared<std::pair<std::vector<oort_outgoing>, std::vector<cache::Position>>>();
    const cache::Position end =
        slice->rows.empty() ? slice->end
                            : std::min({slice->end, request.until, request.from + request.most});
    for (cache::Position at = request.from; at < end && !slice->rows.empty(); ++at) {
      memory->first.push_back({{},
                               slice->rows[at - request.from].row,
                               {slice->origin, at},
                               request.resend ? 1 : 0,
                               nullptr});
      memory->second.push_back(at + 1);
    }
    parcels.push_back({.first = request.from,
                       .end = end,
                       .messages = memory->first,
                       .ends = memory->second,
                       .memory = memory});
    return {};
  }

  uint32_t window_size = 8;
  bool is_connecting = false;
  std::deque<Sent> in_flight;
  std::function<void(const Sent&)> on_send = [](const Sent&) {};
  std::function<void()> on_disconnect = [] {};
  ManualScheduler clock;
  cache::Spool spool;
  cache::Outbox outbox;
};

}  // namespace oort::testing
