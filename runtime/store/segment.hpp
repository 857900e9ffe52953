#pragma once

#include <functional>
#include <map>
#include <optional>

#include "store/disk.hpp"
#include "store/sqlite.hpp"

namespace oort::store {

/// One file of pages, from any number of logs, in the order in which they were written. It names
/// the owner of each log, so that it can be delivered whatever other file is lost.
///
/// There is no SQL index: with a thousand logs, each commit would rewrite all of it. A directory
/// for each log is kept in memory instead, and written once, when the segment is sealed.
class Segment {
 public:
  /// One log's pages in this segment.
  struct Run {
    struct Entry {
      uint64_t row;
      Position end;
    };

    std::string owner;
    Position first = 0;
    Position end = 0;
    Position head = 0;
    uint64_t bytes = 0;
    uint64_t entries = 0;          // Fewer than from first to end, if some were settled unwritten.
    std::vector<Entry> directory;  // Empty while it is only in the file.
  };
  using OwnerOf = std::function<const std::string&(LogId)>;

  static std::unique_ptr<Segment> create(std::filesystem::path file);
  /// Of a damaged file, it takes what can be read.
  static std::unique_ptr<Segment> recover(std::filesystem::path file);

  /// Syncs. After a failure, nothing more may be appended.
  void append(std::span<const PagePtr> pages, const OwnerOf& owner_of);
  /// Writes the directories and closes the file. If it fails, the segment can still be read.
  void seal();

  /// Adds intact pages that end after `from` to `pages`, while `budget` bytes last.
  void read(LogId log, Position from, int64_t& budget, std::vector<PagePtr>& pages);
  /// Lets go of the file until it is next read.
  void close() { database_.reset(); }

  void rename(std::filesystem::path file);
  void remove();

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const std::map<LogId, Run>& runs() const { return runs_; }
  [[nodiscard]] uint64_t bytes() const { return bytes_; }

 private:
  explicit Segment(std::filesystem::path file) : file_(std::move(file)) {}

  Database& database();
  void note(uint64_t row, const Page& page);
  bool load_summaries();
  void scan();
  std::vector<Run::Entry> load_directory(LogId log);

  std::filesystem::path file_;
  std::optional<Database> database_;
  std::map<LogId, Run> runs_;
  uint64_t bytes_ = 0;
  uint64_t last_row_ = 0;
};

}  // namespace oort::store
