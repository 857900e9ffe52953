#pragma once

#include <set>

#include "base/scheduler.hpp"
#include "base/throttle.hpp"
#include "store/disk.hpp"

namespace oort::cache {

class Log;

/// The loop's way to the disk. It gathers what all logs have to write and read into one commit,
/// runs that off the loop, and gathers the next meanwhile.
class Spool {
 public:
  enum class Health {
    fine,
    low,      // Free space is at the floor.
    failing,  // The last write failed.
    absent    // There is no disk.
  };

  /// `disk` may be null. Both it and the spool must last until the spool is idle.
  Spool(Scheduler& scheduler, store::Disk* disk, uint64_t free_floor);

  [[nodiscard]] Scheduler& scheduler() const { return scheduler_; }
  [[nodiscard]] Health health() const { return health_; }
  /// Whether there is nothing that it could write or read now.
  [[nodiscard]] bool is_idle() const { return !busy_ && !wanted_; }
  void on_idle(std::function<void()> callback) { on_idle_ = std::move(callback); }

  /// Stores a named value along with the next commit, after its pages. With `on_synced`, it is
  /// synced, and that is called once it is.
  void put(const std::string& key, std::string value, std::function<void()> on_synced = {});

  /// Takes no more work, since whatever is let go from now on was not delivered.
  void shut() { disk_ = nullptr; }

  /// One log's share of a commit.
  struct Work {
    store::LogId log = 0;
    std::vector<store::PagePtr> pages{};
    std::optional<store::LogRecord> record{};
    bool record_is_new = false;
    std::optional<store::Position> read_from{};
    // What came of it.
    bool written = false;
    std::optional<std::vector<store::PagePtr>> read{};
  };

  // For logs.
  void enrol(store::LogId id, Log& log) { logs_[id] = &log; }
  void withdraw(store::LogId id) { logs_.erase(id); }
  void notice(store::LogId id);

 private:
  struct Commit;

  void want_commit();
  void begin();
  void finish(Commit& commit);
  void change_health(Health health, std::string_view reason);

  Scheduler& scheduler_;
  store::Disk* disk_;
  uint64_t free_floor_;
  Health health_;
  Task task_;
  bool busy_ = false;
  bool wanted_ = false;
  TimePoint retry_at_;
  std::map<store::LogId, Log*> logs_;
  std::set<store::LogId> noticed_;
  store::Values values_;
  std::vector<std::function<void()>> on_synced_;
  std::function<void()> on_idle_ = [] {};
  Throttle warnings_;
};

}  // namespace oort::cache
