#pragma once

#include <xxhash.h>

#include <initializer_list>
#include <string_view>

namespace oort::store {

/// Of some bytes, and of the numbers that are stored beside them.
inline uint64_t checksum(std::string_view bytes, std::initializer_list<uint64_t> numbers = {}) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(),
                              XXH3_64bits(numbers.begin(), numbers.size() * sizeof(uint64_t)));
}

}  // namespace oort::store
