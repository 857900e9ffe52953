#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

namespace oort::testing {

class Dice {
 public:
  explicit Dice(uint64_t seed) : generator_(seed) {}

  /// From 0 to before `bound`.
  size_t below(size_t bound) { return generator_() % bound; }
  bool one_in(size_t chances) { return below(chances) == 0; }
  uint64_t bits() { return generator_(); }

 private:
  std::mt19937_64 generator_;
};

/// Runs a property with the seeds from 1 to `usual`, or to OORT_SEEDS, until one fails.
template <class Property>
void for_each_seed(uint64_t usual, Property property) {
  const char* asked = std::getenv("OORT_SEEDS");
  const uint64_t count = asked != nullptr ? std::stoull(asked) : usual;
  for (uint64_t seed = 1; seed <= count && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(seed);
    property(dice);
  }
}

}  // namespace oort::testing
