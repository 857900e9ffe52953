#include "disposal.hpp"

#include <fcntl.h>

#include "descriptor.hpp"
#include "oort/error.hpp"

namespace file {

namespace fs = std::filesystem;

bool has_unread_content(const fs::path& path, const struct stat& opened, uint64_t size) {
  struct stat now {};
  if (::stat(path.c_str(), &now) != 0) return false;
  return now.st_ino != opened.st_ino || static_cast<uint64_t>(now.st_size) != size ||
         now.st_mtim.tv_sec != opened.st_mtim.tv_sec ||
         now.st_mtim.tv_nsec != opened.st_mtim.tv_nsec;
}

void remove_file(const fs::path& path) {
  std::error_code error;
  fs::remove(path, error);
  if (error) throw oort::Error("cannot delete " + path.string() + ": " + error.message());
  sync_folder(path.parent_path());
}

void move_file(const fs::path& path, const fs::path& folder) {
  if (!fs::exists(path)) return;
  create_folders(folder);
  fs::path target = folder / path.filename();
  for (unsigned number = 2; fs::exists(target); ++number) {
    target = numbered(folder / path.filename(), number);
  }
  std::error_code error;
  fs::rename(path, target, error);
  const bool copied = error == std::errc::cross_device_link && fs::copy_file(path, target, error);
  if (error) {
    throw oort::Error("cannot move " + path.string() + " to " + target.string() + ": " +
                      error.message());
  }
  if (copied) Descriptor(target, O_RDONLY).sync();
  sync_folder(folder);
  if (copied) remove_file(path);
}

}  // namespace file
