#pragma once

#include <optional>
#include <span>
#include <string>

#include "descriptor.hpp"
#include "format.hpp"
#include "oort/source.hpp"
#include "position.hpp"

namespace file {

/// One pass over a file or pipe, read straight into the host's arena and cut into messages.
class Reader {
 public:
  struct Options {
    Format format;
    uint64_t ignored_start_lines;
    uint64_t ignored_end_lines;
  };

  struct Block {
    std::span<const oort_message> messages;
    oort::Value layout;
  };

  /// The first `done` messages are left out.
  Reader(Descriptor input, uint64_t done, Options options, oort::SourceHost host);

  [[nodiscard]] const Descriptor& input() const { return input_; }
  [[nodiscard]] bool finished() const { return at_end_; }

  /// Reads once. After a block, even an empty one, the caller must push before the next read.
  /// After nothing it must not, since the arena holds the start of a message.
  std::optional<Block> read();

  /// After all but the last `unsent` messages. Nothing while those done earlier are being skipped.
  [[nodiscard]] std::optional<Position> position(size_t unsent) const;

 private:
  bool fill();
  void drop_start_lines();
  [[nodiscard]] std::string_view without_end_lines() const;
  Block cut();

  Descriptor input_;
  uint64_t done_;
  Options options_;
  oort::SourceHost host_;
  uint64_t size_;  // When it was opened; 0 for a pipe.
  size_t most_pending_;

  std::string_view pending_;  // Read but not consumed: in the arena, or else in `carried_`.
  std::span<char> room_;      // What follows `pending_` in the arena.
  std::string carried_;
  uint64_t dropped_lines_ = 0;
  bool has_codec_ = false;
  bool at_end_ = false;
  Digest digest_;
  Position reached_;
};

}  // namespace file
