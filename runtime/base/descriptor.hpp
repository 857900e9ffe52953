#pragma once

#include <unistd.h>

#include <string_view>

#include "oort/error.hpp"

namespace oort {

/// Owns a file descriptor.
class Descriptor {
 public:
  /// Takes the result of a call such as open(), and throws with `action` and errno if it failed.
  Descriptor(int descriptor, std::string_view action) : descriptor_(descriptor) {
    if (descriptor < 0) throw Error::from_errno(action, OORT_UNAVAILABLE);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(descriptor_); }

  [[nodiscard]] int get() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace oort
