#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace file {

/// An open file, pipe or terminal. Failures are thrown as an oort::Error that names it, and are
/// OORT_INVALID where the name or the permissions are at fault.
class Descriptor {
 public:
  /// `flags` are those of open(2).
  Descriptor(const std::filesystem::path& path, int flags);
  /// One that the process inherited. Its flags are shared with other processes, and left alone.
  static Descriptor inherit(int number, std::string name);

  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] struct stat status() const;
  [[nodiscard]] uint64_t size() const { return static_cast<uint64_t>(status().st_size); }

  /// How many bytes came: 0 at the end, and nothing if there are none yet.
  [[nodiscard]] std::optional<size_t> read(std::span<char> room) const;
  /// Fewer bytes than asked for only at the end of the file.
  [[nodiscard]] std::string read_at(uint64_t offset, size_t size) const;
  /// Calls `visit` with each block of the first `size` bytes.
  template <class Visit>
  void read_blocks(uint64_t size, Visit visit) const {
    constexpr uint64_t block = uint64_t{128} * 1024;
    for (uint64_t offset = 0; offset < size; offset += block) {
      visit(std::string_view(read_at(offset, std::min(block, size - offset))));
    }
  }

  // These block.

  /// Writes it all, or throws.
  void write(std::span<const std::string_view> pieces) const;
  void seek(uint64_t offset) const;
  void truncate(uint64_t size) const;
  void sync() const;
  /// Excludes other lockers until it is closed.
  void lock() const;

 private:
  Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {}
  [[noreturn]] void fail(std::string_view action) const;

  int number_;
  std::string name_;
};

/// Makes the folder and its missing parents, so that they outlast a power cut.
void create_folders(const std::filesystem::path& folder);
/// Makes the names in the folder outlast a power cut. An empty path is the working folder.
void sync_folder(const std::filesystem::path& folder);
/// a.csv for 1, then a-2.csv, a-3.csv and so on.
std::filesystem::path numbered(std::filesystem::path path, unsigned number);

}  // namespace file
