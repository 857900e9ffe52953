#pragma once

#include "base/descriptor.hpp"
#include "store/page_store.hpp"

namespace oort::store {

/// All that Oort keeps on disk. One process at a time has it open.
class DataFolder final : public Disk {
 public:
  /// Creates it if need be. Throws if another process has it, or it is of a newer format.
  explicit DataFolder(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  /// It stays when the folder moves, and changes when it is taken to another machine.
  [[nodiscard]] std::string node_id();
  /// How much free space to leave, unless the user says.
  [[nodiscard]] uint64_t usual_floor() const;
  /// Whether every `update` so far has reached the disk.
  [[nodiscard]] bool is_up_to_date() const { return pages_.is_up_to_date(); }

  // As they were when the folder was opened.
  [[nodiscard]] std::vector<StoredLog> logs() const { return pages_.logs(); }
  [[nodiscard]] const Values& values() const { return values_; }
  [[nodiscard]] Values take_values() { return std::move(values_); }

  void append(std::span<const PagePtr> pages) override { pages_.append(pages); }
  void update(std::span<const LogRecord> records) override { pages_.update(records); }
  std::vector<PagePtr> read(LogId log, Position from, size_t bytes) override {
    return pages_.read(log, from, bytes);
  }
  void put(const Values& values, bool synced) override;
  uint64_t free_bytes() override;

 private:
  std::filesystem::path folder_;
  Descriptor lock_;
  PageStore pages_;
  Values values_;
  std::optional<Database> state_;
};

}  // namespace oort::store
