// What becomes of a file that has been read. All of it blocks.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>

namespace file {

/// Whether the path now holds anything but the `size` bytes that were read from `opened`.
bool has_unread_content(const std::filesystem::path& path, const struct stat& opened,
                        uint64_t size);

/// Neither of these minds if the file is gone.
void remove_file(const std::filesystem::path& path);
/// A file of the same name in the folder is kept, and this one gets a number.
void move_file(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace file
