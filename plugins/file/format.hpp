#pragma once

#include <string>
#include <string_view>

#include "oort/source.hpp"

namespace file {

/// Users write the names of formats in any case.
bool is_any_of(const std::string& format, std::initializer_list<const char*> names);

/// What the user said about the content. Either may be empty.
struct Format {
  /// Gives the stream a fresh codec for a file that starts so. False if it takes more to tell.
  [[nodiscard]] bool choose_codec(std::string_view start, bool at_end, oort::SourceHost host) const;

  std::string file_type;
  std::string name;
};

}  // namespace file
