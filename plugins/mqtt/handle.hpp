#pragma once

#include <memory>

namespace mqtt {

template <auto release>
struct Release {
  void operator()(auto* pointer) const { release(pointer); }
};

/// Owns what a C library allocated.
template <class T, auto release>
using Handle = std::unique_ptr<T, Release<release>>;

}  // namespace mqtt
