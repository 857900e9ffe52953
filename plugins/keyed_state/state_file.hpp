#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <memory>

#include "oort/arena.hpp"

namespace oort::keyed_state {

/// Reads the table keyed_state(key, val) of a SQLite file, which other programs may create, change
/// or replace at any time. It holds no lock between calls.
class StateFile {
 public:
  explicit StateFile(std::filesystem::path path) : path_(std::move(path)) {}

  /// A number, or BYTES for text and blobs. NULL if there is no such file, table or key.
  /// Throws if the file cannot be read.
  Value find(std::string_view key, Arena arena);

 private:
  [[nodiscard]] bool is_open() const;
  /// False if there is no file or no table.
  bool open();
  void close();
  [[noreturn]] void fail();

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, &sqlite3_close};
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> select_{nullptr, &sqlite3_finalize};
};

}  // namespace oort::keyed_state
