#include "store/segment.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "oort/pack.hpp"
#include "store/checksum.hpp"

namespace oort::store {
namespace {

namespace fs = std::filesystem;

constexpr const char* schema = R"(
  CREATE TABLE owners (log INTEGER PRIMARY KEY, checksum INTEGER, owner BLOB);
  CREATE TABLE pages (row INTEGER PRIMARY KEY, log INTEGER, first INTEGER, end INTEGER,
                      head INTEGER, checksum INTEGER, data BLOB);
  CREATE TABLE runs (log INTEGER PRIMARY KEY, first INTEGER, end INTEGER, head INTEGER,
                     bytes INTEGER, entries INTEGER, checksum INTEGER,
                     directory_checksum INTEGER, directory BLOB);
)";

/// What a row costs beyond its data.
constexpr uint64_t row_overhead = 40;

uint64_t checksum_of(const Page& page) {
  return checksum(page.data, {page.log, page.first, page.end, page.head});
}

uint64_t checksum_of(LogId log, const Segment::Run& run) {
  return checksum("", {log, run.first, run.end, run.head, run.bytes, run.entries});
}

/// From the columns log, first, end, head, checksum and data. Nothing if it is damaged.
std::optional<Page> page_at(const Statement& row) {
  Page page{row.number(0), row.number(1), row.number(2), row.number(3), std::string(row.bytes(5))};
  return checksum_of(page) == row.number(4) ? std::optional(std::move(page)) : std::nullopt;
}

/// Runs `body`, and logs damage that stops it rather than pass it on.
template <class Body>
bool despite_damage(const fs::path& file, Body body) {
  try {
    body();
    return true;
  } catch (const Error& error) {
    if (error.status() != OORT_INVALID) throw;
    log::error("{} is damaged: {}", file.string(), error.what());
    return false;
  }
}

}  // namespace

std::unique_ptr<Segment> Segment::create(fs::path file) {
  std::unique_ptr<Segment> segment(new Segment(std::move(file)));
  remove_database(segment->file_);
  try {
    segment->database_.emplace(segment->file_, schema);
  } catch (const Error&) {
    segment->remove();
    throw;
  }
  return segment;
}

std::unique_ptr<Segment> Segment::recover(fs::path file) {
  std::unique_ptr<Segment> segment(new Segment(std::move(file)));
  bool summarised = false;
  despite_damage(segment->file_, [&] { summarised = segment->load_summaries(); });
  if (!summarised) segment->scan();
  despite_damage(segment->file_, [&] {
    Statement owners = segment->database().prepare("SELECT log, checksum, owner FROM owners");
    while (owners.step()) {
      const auto run = segment->runs_.find(owners.number(0));
      if (run != segment->runs_.end() && checksum(owners.bytes(2)) == owners.number(1)) {
        run->second.owner = owners.bytes(2);
      }
    }
  });
  try {
    if (!summarised && !segment->runs_.empty()) segment->seal();
  } catch (const Error&) {  // On a full disk, its directories stay in memory.
  }
  segment->close();
  return segment;
}

Database& Segment::database() { return database_ ? *database_ : database_.emplace(file_); }

bool Segment::load_summaries() {
  Statement rows =
      database().prepare("SELECT log, first, end, head, bytes, entries, checksum FROM runs");
  while (rows.step()) {
    const Run run{
        "", rows.number(1), rows.number(2), rows.number(3), rows.number(4), rows.number(5), {}};
    if (checksum_of(rows.number(0), run) != rows.number(6)) return false;
    runs_[rows.number(0)] = run;
    bytes_ += run.bytes;
  }
  return !runs_.empty();
}

void Segment::scan() {
  runs_.clear();
  bytes_ = 0;
  despite_damage(file_, [&] {
    Statement rows =
        database().prepare("SELECT log, first, end, head, checksum, data, row FROM pages");
    while (rows.step()) {
      if (const auto page = page_at(rows)) note(rows.number(6), *page);
    }
  });
}

void Segment::note(uint64_t row, const Page& page) {
  Run& run = runs_[page.log];
  if (run.directory.empty()) run.first = page.first;
  run.end = page.end;
  run.head = std::max(run.head, page.head);
  run.bytes += page.data.size();
  run.entries += page.end - page.first;
  run.directory.push_back({row, page.end});
  bytes_ += page.data.size() + row_overhead;
}

void Segment::append(std::span<const PagePtr> pages, const OwnerOf& owner_of) {
  database().transaction([&] {
    Statement add_owner = database().prepare("INSERT OR IGNORE INTO owners VALUES (?, ?, ?)");
    Statement add_page = database().prepare("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?)");
    uint64_t row = last_row_;
    for (const PagePtr& page : pages) {
      if (!runs_.contains(page->log)) {
        add_owner.with(page->log, checksum(owner_of(page->log)), owner_of(page->log)).step();
      }
      add_page
          .with(++row, page->log, page->first, page->end, page->head, checksum_of(*page),
                page->data)
          .step();
    }
  });
  for (const PagePtr& page : pages) note(++last_row_, *page);
}

void Segment::seal() {
  database().transaction([&] {
    database().execute("DELETE FROM runs");
    Statement add_run = database().prepare("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (const auto& [log, run] : runs_) {
      OwnedArena arena;
      Packer out(arena);
      Run::Entry previous{0, 0};
      for (const Run::Entry& entry : run.directory) {
        out.count(entry.row - previous.row);
        out.count(entry.end - previous.end);
        previous = entry;
      }
      const std::string_view directory = out.finish();
      add_run
          .with(log, run.first, run.end, run.head, run.bytes, run.entries, checksum_of(log, run),
                checksum(directory), directory)
          .step();
    }
  });
  close();
  for (auto& [log, run] : runs_) run.directory = std::vector<Run::Entry>();
}

std::vector<Segment::Run::Entry> Segment::load_directory(LogId log) {
  std::vector<Run::Entry> directory;
  despite_damage(file_, [&] {
    Statement row =
        database().prepare("SELECT directory_checksum, directory FROM runs WHERE log = ?");
    if (!row.with(log).step() || checksum(row.bytes(1)) != row.number(0)) return;
    OwnedArena arena;
    Unpacker in(row.bytes(1), arena);
    for (Run::Entry entry{0, 0}; !in.at_end();) {
      entry = {entry.row + in.count(), entry.end + in.count()};
      directory.push_back(entry);
    }
  });
  if (!directory.empty()) return directory;
  scan();
  return runs_[log].directory;
}

void Segment::read(LogId log, Position from, int64_t& budget, std::vector<PagePtr>& pages) {
  if (!exists(file_)) return;
  const auto loaded =
      runs_[log].directory.empty() ? load_directory(log) : std::vector<Run::Entry>();
  const auto& directory = loaded.empty() ? runs_[log].directory : loaded;
  auto entry = std::ranges::upper_bound(directory, from, {}, &Run::Entry::end);
  bool reported = false;
  while (entry != directory.end() && budget > 0) {
    try {
      Statement row = database().prepare(
          "SELECT log, first, end, head, checksum, data FROM pages WHERE row = ?");
      for (; entry != directory.end() && budget > 0; ++entry) {
        auto page = row.with(entry->row).step() ? page_at(row) : std::nullopt;
        if (!page || page->log != log) throw Error("a page does not match its checksum");
        budget -= static_cast<int64_t>(page->data.size() + sizeof(Page));
        pages.push_back(std::make_shared<const Page>(*std::move(page)));
      }
    } catch (const Error& error) {
      if (error.status() != OORT_INVALID) throw;
      if (!std::exchange(reported, true))
        log::error("{} is damaged: {}", file_.string(), error.what());
      ++entry;
    }
  }
}

void Segment::rename(fs::path file) {
  close();
  fs::rename(file_, file);
  file_ = std::move(file);
}

void Segment::remove() {
  if (database_) database_->abandon();
  close();
  remove_database(file_);
}

}  // namespace oort::store
