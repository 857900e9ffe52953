#include "store/page_store.hpp"

#include <fmt/core.h>

#include <charconv>
#include <fstream>
#include <utility>

#include "base/log.hpp"

namespace oort::store {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view reserve_file = "reserve";
constexpr std::string_view segment_extension = ".segment";
constexpr std::string_view unfinished_extension = ".compacting";

/// Runs housekeeping whose failure costs only time or space, and which will be tried again.
template <class Body>
bool if_possible(Body body) {
  try {
    body();
    return true;
  } catch (const std::runtime_error& error) {
    log::write(OORT_LOG_DEBUG, fmt::format("cache: {}", error.what()));
    return false;
  }
}

uint64_t size_on_disk(const fs::path& file) {
  std::error_code absent;
  const uint64_t log = fs::file_size(file.string() + "-wal", absent);
  return (absent ? 0 : log) + fs::file_size(file, absent);
}

}  // namespace

PageStore::PageStore(fs::path folder, uint64_t segment_bytes)
    : folder_(std::move(folder)), segment_bytes_(segment_bytes), ledger_(folder_ / "ledger.db") {
  for (StoredLog& log : ledger_.read()) logs_[log.record.id] = std::move(log);
  recover_segments();
  for (const auto& [number, segment] : segments_) {
    for (const auto& [id, run] : segment->runs()) {
      StoredLog& log = logs_[id];
      log.record.id = id;
      if (log.record.owner.empty()) log.record.owner = run.owner;
      log.record.head = std::max(log.record.head, run.head);
      log.tail = std::max(log.tail, run.end);
    }
  }
  reclaim();
}

PageStore::~PageStore() {
  seal_active();
  write_ledger();
  reclaim();
  if (std::error_code absent; segments_.empty()) fs::remove(folder_ / reserve_file, absent);
  if (!segments_.empty() && !is_up_to_date())
    log::warning(
        "the cache's ledger cannot be written, so rows that were delivered may be sent again");
}

void PageStore::recover_segments() {
  std::error_code absent;
  const std::vector<fs::path> files(fs::directory_iterator(folder_, absent), {});
  for (const fs::path& file : files) {
    if (file.extension() == unfinished_extension) remove_database(file);
    if (file.extension() != segment_extension) continue;
    const std::string stem = file.stem();
    uint64_t number = 0;
    if (std::from_chars(stem.data(), stem.data() + stem.size(), number).ec != std::errc()) continue;
    last_number_ = std::max(last_number_, number);
    segments_[number] = within(file.string(), [&] { return Segment::recover(file); });
  }
}

std::vector<StoredLog> PageStore::logs() const {
  std::map<LogId, uint64_t> bytes;
  for (const auto& [number, segment] : segments_) {
    for (const auto& [id, run] : segment->runs()) {
      const Position head = std::clamp(logs_.at(id).record.head, run.first, run.end);
      bytes[id] +=
          head == run.end ? 0 : run.bytes * std::min(run.end - head, run.entries) / run.entries;
    }
  }
  std::vector<StoredLog> result;
  for (const auto& [id, log] : logs_) result.push_back({log.record, log.tail, bytes[id]});
  return result;
}

Segment::OwnerOf PageStore::owners() const {
  return [this](LogId id) -> const std::string& { return logs_.at(id).record.owner; };
}

void PageStore::start_segment() {
  if (std::error_code ignored; create_directory(folder_, ignored))
    sync_folder(folder_.parent_path());
  // Room for the ledger to note what is delivered once the disk is full.
  constexpr size_t reserve_bytes = size_t{640} * 1024;
  if (std::error_code absent;
      fs::file_size(folder_ / reserve_file, absent) != reserve_bytes && is_up_to_date()) {
    std::ofstream(folder_ / reserve_file, std::ios::binary) << std::string(reserve_bytes, '\0');
  }
  auto segment =
      Segment::create(folder_ / fmt::format("{:010}{}", ++last_number_, segment_extension));
  active_ = (segments_[last_number_] = std::move(segment)).get();
}

void PageStore::append(std::span<const PagePtr> pages) {
  if (active_ == nullptr) start_segment();
  try {
    active_->append(pages, owners());
  } catch (const Error&) {
    // After a failed sync, nothing is known about what the file holds.
    std::exchange(active_, nullptr)->close();
    reclaim();
    throw;
  }
  for (const PagePtr& page : pages) {
    logs_.at(page->log).tail = page->end;
    unrecorded_.insert(page->log);
  }
  if (active_->bytes() >= segment_bytes_) seal_active();
  // Tails serve only to count losses, so many of them are not worth writing at each commit.
  constexpr size_t few = 16;
  if (unrecorded_.size() <= few || std::chrono::steady_clock::now() - recorded_at_ > 1s)
    write_ledger();
}

void PageStore::seal_active() {
  if (Segment* full = std::exchange(active_, nullptr); full != nullptr && live_bytes(*full) > 0) {
    if (!if_possible([&] { full->seal(); })) full->close();
  }
}

void PageStore::update(std::span<const LogRecord> records) {
  for (const LogRecord& record : records) {
    logs_[record.id].record = record;
    unrecorded_.insert(record.id);
  }
  write_ledger();
  reclaim();
}

void PageStore::write_ledger() {
  if (unrecorded_.empty()) return;
  std::vector<const StoredLog*> changed;
  for (const LogId id : unrecorded_) changed.push_back(&logs_.at(id));
  recorded_at_ = std::chrono::steady_clock::now();
  const auto write = [&] {
    create_directory(folder_);
    ledger_.write(changed);
  };
  std::error_code absent;
  if (if_possible(write) || (fs::remove(folder_ / reserve_file, absent) && if_possible(write)))
    unrecorded_.clear();
}

uint64_t PageStore::live_bytes(const Segment& segment) const {
  uint64_t bytes = 0;
  for (const auto& [id, run] : segment.runs()) {
    if (run.end > logs_.at(id).record.head) bytes += run.bytes;
  }
  return bytes;
}

void PageStore::reclaim() {
  // Below this, a file is not worth the syncs that making another would cost.
  const uint64_t small = segment_bytes_ / 16;
  std::erase_if(segments_, [&](const auto& entry) {
    const std::unique_ptr<Segment>& segment = entry.second;
    const uint64_t live = live_bytes(*segment);
    if (live > 0 || (segment.get() == active_ && size_on_disk(segment->file()) < small))
      return false;
    if_possible([&] { ledger_.sync(); });  // Or a power cut would make its pages look lost.
    if (segment.get() == active_) active_ = nullptr;
    if (segment.get() == being_read_) being_read_ = nullptr;
    segment->remove();
    return true;
  });
  for (auto& [number, segment] : segments_) {
    uint64_t all = 0;
    for (const auto& [id, run] : segment->runs()) all += run.bytes;
    if (segment.get() != active_ && all > small && live_bytes(*segment) < all / 4) {
      if_possible([this, &mostly_dead = segment] { compact(mostly_dead); });
    }
  }
}

void PageStore::compact(std::unique_ptr<Segment>& segment) {
  std::vector<LogId> ids;
  for (const auto& [id, run] : segment->runs()) ids.push_back(id);
  std::vector<PagePtr> pages;
  int64_t budget = std::numeric_limits<int64_t>::max();
  for (const LogId id : ids) segment->read(id, logs_.at(id).record.head, budget, pages);
  segment->close();

  auto smaller = Segment::create(fs::path(segment->file()).replace_extension(unfinished_extension));
  try {
    smaller->append(pages, owners());
    smaller->seal();
    if (exists(fs::path(smaller->file().string() + "-wal")) ||
        exists(fs::path(segment->file().string() + "-wal"))) {
      throw Error::unavailable("a write-ahead log was left behind");
    }
    ledger_.sync();
    smaller->rename(segment->file());
  } catch (...) {
    smaller->remove();
    throw;
  }
  if (being_read_ == segment.get()) being_read_ = nullptr;
  segment = std::move(smaller);
}

std::vector<PagePtr> PageStore::read(LogId log, Position from, size_t bytes) {
  std::vector<PagePtr> pages;
  auto budget = static_cast<int64_t>(bytes);
  for (const auto& [number, segment] : segments_) {
    const auto run = segment->runs().find(log);
    if (run == segment->runs().end() || run->second.end <= from) continue;
    if (segment.get() != active_ && segment.get() != being_read_) {
      if (being_read_ != nullptr) being_read_->close();
      being_read_ = segment.get();
    }
    segment->read(log, from, budget, pages);
    if (budget <= 0) break;
    if (!pages.empty()) from = pages.back()->end;
  }
  return pages;
}

}  // namespace oort::store
