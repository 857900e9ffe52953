#include "cache/spool.hpp"

#include <utility>

#include "base/log.hpp"
#include "cache/log.hpp"

namespace oort::cache {
namespace {

using namespace std::chrono_literals;

constexpr size_t read_bytes = size_t{256} * 1024;
constexpr Duration retry_pause = 250ms;

}  // namespace

struct Spool::Commit {
  /// A new log is described before its pages are written, and values come after those.
  void run(store::Disk& disk) {
    std::vector<store::LogRecord> new_records;
    std::vector<store::LogRecord> records;
    std::vector<store::PagePtr> pages;
    for (const Work& each : work) {
      if (each.record) (each.record_is_new ? new_records : records).push_back(*each.record);
      pages.insert(pages.end(), each.pages.begin(), each.pages.end());
    }
    if (!new_records.empty()) attempt([&] { disk.update(new_records); });
    const bool written = pages.empty() || attempt([&] { disk.append(pages); });
    if (!records.empty()) attempt([&] { disk.update(records); });
    values_written =
        values.empty() || (written && attempt([&] { disk.put(values, !on_synced.empty()); }));
    for (Work& each : work) {
      each.written = written;
      if (each.read_from)
        attempt([&] { each.read = disk.read(each.log, *each.read_from, read_bytes); });
    }
    free_bytes = disk.free_bytes();
  }

  template <class Step>
  bool attempt(Step step) {
    try {
      step();
      return true;
    } catch (const std::exception& error) {
      failure = error.what();
      return false;
    }
  }

  std::vector<Work> work;
  store::Values values;
  std::vector<std::function<void()>> on_synced;
  bool values_written = false;
  uint64_t free_bytes = 0;
  std::string failure;
};

Spool::Spool(Scheduler& scheduler, store::Disk* disk, uint64_t free_floor)
    : scheduler_(scheduler),
      disk_(disk),
      free_floor_(free_floor),
      health_(disk != nullptr ? Health::fine : Health::absent),
      task_(scheduler, [this] { begin(); }) {
  if (disk != nullptr && disk->free_bytes() < free_floor) change_health(Health::low, "");
}

void Spool::put(const std::string& key, std::string value, std::function<void()> on_synced) {
  if (disk_ == nullptr) return;
  values_[key] = std::move(value);
  if (on_synced) on_synced_.push_back(std::move(on_synced));
  want_commit();
}

void Spool::notice(store::LogId id) {
  if (disk_ == nullptr) return;
  noticed_.insert(id);
  want_commit();
}

void Spool::want_commit() {
  wanted_ = true;
  if (!busy_) task_.soon();
}

void Spool::begin() {
  if (busy_) return;
  // Reads and heads go on while writes fail: draining is what frees the space.
  const bool may_write = health_ != Health::failing || scheduler_.now() >= retry_at_;
  const auto commit = std::make_shared<Commit>();
  if (may_write && health_ != Health::fine) {
    for (const auto& [id, log] : logs_) noticed_.insert(id);
  }
  for (const store::LogId id : std::exchange(noticed_, {})) {
    if (const auto log = logs_.find(id); log != logs_.end()) {
      commit->work.push_back(log->second->take_work(may_write));
    }
  }
  if (may_write) {
    commit->values.swap(values_);
    commit->on_synced.swap(on_synced_);
  }
  busy_ = true;
  wanted_ = false;
  scheduler_.offload([this, &job = *commit] { job.run(*disk_); },
                     [this, commit, may_write] {
                       if (!commit->failure.empty()) {
                         retry_at_ = scheduler_.now() + retry_pause;
                         change_health(Health::failing, commit->failure);
                       } else if (may_write) {
                         change_health(
                             commit->free_bytes < free_floor_ ? Health::low : Health::fine, "");
                       }
                       finish(*commit);
                     });
}

void Spool::finish(Commit& commit) {
  for (Work& work : commit.work) {
    if (const auto log = logs_.find(work.log); log != logs_.end()) log->second->finish_work(work);
  }
  for (auto& on_synced : std::exchange(commit.on_synced, {})) {
    commit.values_written ? on_synced() : on_synced_.push_back(std::move(on_synced));
  }
  if (!commit.values_written) values_.merge(commit.values);

  busy_ = false;
  if (health_ != Health::fine) task_.by(scheduler_.now() + retry_pause);
  wanted_ ? task_.soon() : on_idle_();
}

void Spool::change_health(Health health, std::string_view reason) {
  if (health == health_) return;
  health_ = health;
  for (const auto& [id, log] : logs_) {
    log->review_soon();
    if (health != Health::failing) notice(id);
  }
  if (!warnings_.allow(scheduler_.now())) return;
  if (health == Health::failing) log::error("the cache cannot use its disk: {}", reason);
  if (health == Health::low) log::warning("the disk is nearly full, so backlogs will not grow");
  if (health == Health::fine) log::info("the cache has its disk again");
}

}  // namespace oort::cache
