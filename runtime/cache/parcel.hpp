// Between a backlog of rows and a sink that takes messages.
#pragma once

#include <string>

#include "cache/log.hpp"
#include "oort/abi/sink.h"

namespace oort::cache {

/// Consecutive entries of a log, as messages.
struct Parcel {
  /// Message i stands for the entries from where the one before it ends.
  [[nodiscard]] Position start_of(size_t index) const {
    return index == 0 ? first : ends[index - 1];
  }

  Position first = 0;
  Position end = 0;  // Entries after the last message give none.
  std::span<const oort_outgoing> messages{};
  std::span<const Position> ends{};
  std::string_view preamble{};
  size_t bytes = 0;       // Of memory, roughly.
  bool batched = false;   // A message may hold several results.
  std::string failure{};  // Why these entries cannot be made into a message.
  std::shared_ptr<const void> memory{};
};

/// Turns rows into messages. Which messages there are depends on the rows alone.
class Packager {
 public:
  struct Request {
    Position from;
    Position until;
    size_t most;  // Messages.
    bool resend;  // The rows have waited out a failure.
    bool flush;   // No more rows will come before `until`, so a batch need not be full.
    bool singly;  // One result a message, whatever the batch size.
  };

  virtual ~Packager() = default;

  /// Appends consecutive parcels, or none if there is nothing to send yet. Then it may give a time
  /// after which there will be.
  virtual std::optional<Duration> pack(Log& log, const Request& request,
                                       std::vector<Parcel>& parcels) = 0;
};

}  // namespace oort::cache
