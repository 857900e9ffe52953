#pragma once

#include <optional>

#include "store/disk.hpp"
#include "store/sqlite.hpp"

namespace oort::store {

/// The head and tail of each log. Losing it loses no entry: it costs repeats, and the count of what
/// other damage took. The file is made only once there is something to note.
class Ledger {
 public:
  explicit Ledger(std::filesystem::path file) : file_(std::move(file)) {}

  std::vector<StoredLog> read();
  /// A power cut may undo it, until `sync`.
  void write(std::span<const StoredLog* const> logs);
  void sync();

 private:
  std::filesystem::path file_;
  std::optional<Database> database_;
};

}  // namespace oort::store
