#pragma once

#include <chrono>
#include <cstdint>

namespace script {

struct Limits {
  std::chrono::milliseconds timeout;  // Processor time for one call.
  int64_t max_memory;                 // For all that the script holds, and for one result.
};

}  // namespace script
