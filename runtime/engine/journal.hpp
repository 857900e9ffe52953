#pragma once

#include "cache/log.hpp"
#include "operators/source.hpp"

namespace oort::engine {

/// What a pass of a rule starts from.
struct Stimulus {
  int64_t now = 0;
  std::optional<size_t> inlet{};  // None if only time has passed.
  operators::SourceRows rows{};
};

/// A stimulus as one result of a log: a header, and then an array for each row.
std::span<const ResultRow> to_journal(const Stimulus& stimulus, Arena arena);

/// Reads the first stimulus of `rows`, and takes it off them.
Stimulus from_journal(std::span<const ResultRow>& rows, Arena arena);

}  // namespace oort::engine
