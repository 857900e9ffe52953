// Where the sink's bytes go. All of it blocks.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "descriptor.hpp"
#include "seam.hpp"

namespace file {

/// Whole records on their way to one place.
struct Records {
  std::string_view preamble;
  std::vector<std::string_view> pieces;  // For an array, one record each.
};

/// Adds the records to a regular file and syncs it, or throws and leaves it as it was. The file is
/// open and locked only meanwhile, so others may write to it, rotate it or delete it.
///
/// A file that the records do not fit, as under another header, is left alone: they go to the first
/// `numbered` one that they do fit. Returns its path.
std::filesystem::path append(const std::filesystem::path& path, Framing framing,
                             const Records& records);

/// Standard output, a pipe or a device.
class Stream {
 public:
  explicit Stream(Descriptor output);

  [[nodiscard]] bool syncs() const { return syncs_; }
  void write(const Records& records);

 private:
  Descriptor output_;
  bool syncs_;
  bool has_preamble_ = false;
};

}  // namespace file
