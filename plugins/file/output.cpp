#include "output.hpp"

#include <fcntl.h>

#include "oort/error.hpp"

namespace file {
namespace {

/// The records as further elements, and the array's end.
std::string as_elements(const Seam& seam, const Records& records) {
  std::string text;
  for (std::string_view record : records.pieces) {
    if (record.ends_with('\n')) record.remove_suffix(1);
    if (!record.empty()) text.append(text.empty() ? std::string_view(seam.joint) : ",\n") += record;
  }
  if (text.empty() && seam.offset == 0) text.push_back('[');
  return text.append(array_end);
}

void write_elements(const Descriptor& file, const Seam& seam, const Records& records) {
  const std::string text = as_elements(seam, records);
  file.seek(seam.offset);
  file.write(std::array<std::string_view, 1>{text});
  if (const uint64_t end = seam.offset + text.size(); file.size() > end) file.truncate(end);
}

void write_after(std::string_view start, const Descriptor& output, const Records& records) {
  std::vector<std::string_view> pieces{start};
  pieces.insert(pieces.end(), records.pieces.begin(), records.pieces.end());
  output.write(pieces);
}

/// If even this fails, the next `find_seam` mends the file.
void take_back(const Descriptor& file, Framing framing, const Seam& seam) noexcept {
  oort_error ignored;
  oort::guard(&ignored, [&] {
    file.truncate(seam.offset);
    if (framing == Framing::json_array) write_elements(file, seam, {});
  });
}

bool append_if_fitting(const std::filesystem::path& path, Framing framing, const Records& records) {
  const bool is_array = framing == Framing::json_array;
  const Descriptor file(path, O_RDWR | O_CREAT | (is_array ? 0 : O_APPEND));
  file.lock();
  const std::optional<Seam> seam = find_seam(file, framing, records.preamble);
  if (!seam) return false;
  try {
    is_array ? write_elements(file, *seam, records) : write_after(seam->joint, file, records);
    file.sync();
    if (seam->offset == 0) sync_folder(path.parent_path());
  } catch (const oort::Error&) {
    take_back(file, framing, *seam);
    throw;
  }
  return true;
}

}  // namespace

std::filesystem::path append(const std::filesystem::path& path, Framing framing,
                             const Records& records) {
  std::error_code missing;
  if (!std::filesystem::exists(path, missing)) create_folders(path.parent_path());
  unsigned number = 1;
  while (!append_if_fitting(numbered(path, number), framing, records)) ++number;
  return numbered(path, number);
}

Stream::Stream(Descriptor output)
    : output_(std::move(output)), syncs_(S_ISREG(output_.status().st_mode)) {}

void Stream::write(const Records& records) {
  write_after(has_preamble_ ? "" : records.preamble, output_, records);
  has_preamble_ |= !records.preamble.empty();
  if (syncs_) output_.sync();
}

}  // namespace file
