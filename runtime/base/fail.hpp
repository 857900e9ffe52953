#pragma once

#include <fmt/core.h>

#include "oort/error.hpp"

namespace oort {

/// Throws an Error for the user to act on.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace oort
