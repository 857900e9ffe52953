// Looks at what a file holds, to find how records can follow it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "descriptor.hpp"

namespace file {

/// How the records of a file are marked.
enum class Framing : uint8_t {
  opaque,        // By the format, in a way that the sink does not know.
  lines,         // By a line break.
  quoted_lines,  // By a line break that is not within double quotes.
  json_array     // As the elements of one array.
};

/// What follows the last element of an array that the sink wrote.
constexpr std::string_view array_end = "\n]\n";

/// New records go at `offset`, after `joint`.
struct Seam {
  uint64_t offset;
  std::string joint{};
};

/// The joint ends a record that a crash left unfinished, and starts an empty file. Nothing if the
/// file has another preamble, or is not the array that it should be.
std::optional<Seam> find_seam(const Descriptor& file, Framing framing, std::string_view preamble);

}  // namespace file
