// What the cache needs of a disk: logs of pages, and a few named values.
//
// A log is a series of entries, numbered by position. Only some of them ever reach the disk. Those
// before its head are settled, and their space may be freed.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace oort::store {

using LogId = uint64_t;
using Position = uint64_t;

struct Page {
  LogId log = 0;
  Position first = 0;
  Position end = 0;
  /// The log's head when the page was written, or earlier. So a gap before `head` is not a loss.
  Position head = 0;
  std::string data;
};
using PagePtr = std::shared_ptr<const Page>;

struct LogRecord {
  LogId id = 0;
  std::string owner{};
  Position head = 0;
  std::string notes{};
};

struct StoredLog {
  [[nodiscard]] uint64_t size() const { return tail > record.head ? tail - record.head : 0; }

  LogRecord record;
  Position tail = 0;   // The end of the last page that was written.
  uint64_t bytes = 0;  // Of the pages from the head on, roughly.
};

using Values = std::map<std::string, std::string>;

/// Its calls block, never overlap, and throw an Error if they fail.
class Disk {
 public:
  virtual ~Disk() = default;

  /// Returns once the pages are synced. Each log has been described by `update` before.
  virtual void append(std::span<const PagePtr> pages) = 0;

  /// Notes new logs and heads, and frees space. A power cut may undo it.
  virtual void update(std::span<const LogRecord> records) = 0;

  /// The next pages that end after `from`, in order, up to about `bytes`. Damaged ones are left
  /// out, so that there are none only if no intact page follows.
  virtual std::vector<PagePtr> read(LogId log, Position from, size_t bytes) = 0;

  /// Sets all or none. An empty value removes its key. Unless `synced`, a power cut may undo it.
  virtual void put(const Values& values, bool synced) = 0;

  virtual uint64_t free_bytes() = 0;
};

}  // namespace oort::store
