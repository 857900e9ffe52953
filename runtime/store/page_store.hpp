#pragma once

#include <chrono>
#include <set>

#include "store/ledger.hpp"
#include "store/segment.hpp"

namespace oort::store {

/// The logs in one folder: a series of segments, and the ledger. disk.hpp has the contracts.
///
/// Space is freed by removing whole files, which works on a full disk. A segment that a few old
/// pages would keep alive is rewritten with those alone.
class PageStore {
 public:
  explicit PageStore(std::filesystem::path folder, uint64_t segment_bytes = uint64_t{16} << 20U);
  PageStore(const PageStore&) = delete;
  PageStore& operator=(const PageStore&) = delete;
  ~PageStore();

  [[nodiscard]] std::vector<StoredLog> logs() const;

  [[nodiscard]] bool is_up_to_date() const { return unrecorded_.empty(); }

  void append(std::span<const PagePtr> pages);
  void update(std::span<const LogRecord> records);
  std::vector<PagePtr> read(LogId log, Position from, size_t bytes);

 private:
  void recover_segments();
  void start_segment();
  void seal_active();
  void write_ledger();
  void reclaim();
  [[nodiscard]] uint64_t live_bytes(const Segment& segment) const;
  void compact(std::unique_ptr<Segment>& segment);
  [[nodiscard]] Segment::OwnerOf owners() const;

  std::filesystem::path folder_;
  uint64_t segment_bytes_;
  Ledger ledger_;
  std::map<LogId, StoredLog> logs_;
  std::set<LogId> unrecorded_;
  std::chrono::steady_clock::time_point recorded_at_;
  std::map<uint64_t, std::unique_ptr<Segment>> segments_;  // By number, oldest first.
  uint64_t last_number_ = 0;
  Segment* active_ = nullptr;
  Segment* being_read_ = nullptr;
};

}  // namespace oort::store
