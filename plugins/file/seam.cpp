#include "seam.hpp"

#include <algorithm>
#include <utility>

namespace file {
namespace {

/// Follows a JSON text, to find the end of its array's last whole element.
class ArrayTracker {
 public:
  void add(std::string_view block) {
    for (const char character : block) {
      ++offset_;
      if (!in_string_) {
        add_structure(character);
      } else if (character == '\n') {
        foreign_ = true;
      } else if (!std::exchange(escaped_, !escaped_ && character == '\\') && character == '"') {
        in_string_ = false;
        last_end_ = offset_;
      }
    }
  }

  [[nodiscard]] std::optional<Seam> seam() const {
    if (foreign_) return {};
    return seam_;
  }

 private:
  void add_structure(char character) {
    // NULs are what a power cut leaves of a write.
    if (character == '\0' || std::isspace(static_cast<uint8_t>(character)) != 0) return;
    if (depth_ == 0) {
      foreign_ |= character != '[' || seam_.offset > 0;
      seam_ = {offset_, "\n"};
      depth_ = 1;
    } else if (depth_ == 1 && (character == ',' || character == ']')) {
      if (last_end_ > seam_.offset) seam_ = {last_end_, ",\n"};
      if (character == ']') depth_ = 0;
    } else {
      in_string_ = character == '"';
      last_end_ = offset_;
      if (character == '{' || character == '[') ++depth_;
      if ((character == '}' || character == ']') && --depth_ == 1) seam_ = {offset_, ",\n"};
    }
  }

  uint64_t offset_ = 0;
  uint64_t last_end_ = 0;  // Of what may be an element.
  uint64_t depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool foreign_ = false;
  Seam seam_{0, "[\n"};
};

std::optional<Seam> seam_in_array(const Descriptor& file, uint64_t size) {
  // The sink's own files need no scanning.
  constexpr size_t empty_size = 1 + array_end.size();
  if (size > empty_size + 1 && file.read_at(0, 2) == "[\n" &&
      file.read_at(size - array_end.size(), array_end.size()) == array_end) {
    return Seam{size - array_end.size(), ",\n"};
  }
  ArrayTracker tracker;
  file.read_blocks(size, [&](std::string_view block) { tracker.add(block); });
  return tracker.seam();
}

/// An editor may have added a byte order mark and carriage returns.
bool starts_with_header(const Descriptor& file, std::string_view header) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string start = file.read_at(0, byte_order_mark.size() + 2 * header.size());
  if (start.starts_with(byte_order_mark)) start.erase(0, byte_order_mark.size());
  std::string wanted(header);
  std::erase(start, '\r');
  std::erase(wanted, '\r');
  return start.starts_with(wanted);
}

bool ends_within_quotes(const Descriptor& file, uint64_t size) {
  int64_t quotes = 0;
  file.read_blocks(size, [&](std::string_view block) { quotes += std::ranges::count(block, '"'); });
  return quotes % 2 != 0;
}

}  // namespace

std::optional<Seam> find_seam(const Descriptor& file, Framing framing, std::string_view preamble) {
  const uint64_t size = file.size();
  if (framing == Framing::json_array) return seam_in_array(file, size);
  if (size <= preamble.size() && preamble.starts_with(file.read_at(0, size))) {
    return Seam{size, std::string(preamble.substr(size))};
  }
  if (!preamble.empty() && !starts_with_header(file, preamble)) return {};
  if (framing == Framing::opaque || file.read_at(size - 1, 1) == "\n") return Seam{size};
  const bool in_quotes = framing == Framing::quoted_lines && ends_within_quotes(file, size);
  return Seam{size, in_quotes ? "\"\n" : "\n"};
}

}  // namespace file
