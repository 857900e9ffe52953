// How a later run finds its place in a file: it checks that the bytes read before are still there,
// splits them again, and skips as many messages as were done. So the codec learns the header and
// the line numbers just as it did the first time.
#pragma once

#include <xxhash.h>

#include <memory>
#include <string>
#include <string_view>

#include "descriptor.hpp"

namespace file {

/// A hash of the bytes so far.
class Digest {
 public:
  Digest() { XXH3_64bits_reset(state_.get()); }

  void add(std::string_view bytes) { XXH3_64bits_update(state_.get(), bytes.data(), bytes.size()); }
  [[nodiscard]] uint64_t value() const { return XXH3_64bits_digest(state_.get()); }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(),
                                                                  &XXH3_freeState};
};

/// The default one is the start of any file.
struct Position {
  /// What ended the last message. One that the end of the file cut off may be completed later.
  enum class Ending : uint8_t { itself, end_of_file, unfinished };

  /// The start, if `saved` is empty or of an unknown version.
  static Position load(std::string_view saved);
  [[nodiscard]] std::string save() const;

  /// How many of this file's messages are done: none, if it is not the one that was read. Blocks.
  [[nodiscard]] uint64_t messages_done_in(const Descriptor& file) const;

  uint64_t bytes = 0;
  uint64_t digest = 0;  // Of those bytes.
  uint64_t messages = 0;
  Ending ending = Ending::itself;
};

}  // namespace file
