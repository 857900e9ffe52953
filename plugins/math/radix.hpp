#pragma once

#include <optional>
#include <string_view>

#include "oort/arena.hpp"

namespace oort::math {

/// Rewrites the digits that `text` starts with in another base, as MySQL's CONV does: the number
/// has 64 bits, and is signed where a base is negative. Nothing unless both bases are from 2 to 36.
/// Throws if the number is too large.
std::optional<std::string_view> change_base(std::string_view text, int64_t from, int64_t to,
                                            Arena arena);

}  // namespace oort::math
