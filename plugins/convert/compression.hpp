#pragma once

#include <memory>
#include <string_view>

#include "oort/results.hpp"

namespace oort::convert {

/// Compresses or decompresses whole messages, one at a time.
class Coder {
 public:
  Coder() = default;
  Coder(const Coder&) = delete;
  Coder& operator=(const Coder&) = delete;
  virtual ~Coder() = default;

  /// Throws if the input is damaged, or as soon as the output passes the limit.
  std::string_view run(std::string_view input, Arena arena, SizeLimit limit);

 private:
  virtual void restart() = 0;
  /// Takes from the front of `input` and of `room`. Says if the output is complete.
  virtual bool advance(std::string_view& input, std::span<char>& room) = 0;
};

// The algorithm is zlib, gzip, flate or zstd.

struct Compressor : std::unique_ptr<Coder> {
  explicit Compressor(std::string_view algorithm);
};

struct Decompressor : std::unique_ptr<Coder> {
  explicit Decompressor(std::string_view algorithm);
};

}  // namespace oort::convert
