// Arrays as sets, in linear time.
#pragma once

#include <optional>

#include "oort/arena.hpp"
#include "oort/parameters.hpp"

namespace oort::array {

bool contains_any(std::optional<Items> items, std::optional<Items> wanted, Arena arena);

/// In the order of `right`.
Value intersect(NonEmpty<Items> left, NonEmpty<Items> right, Arena arena);

Value unite(std::optional<Items> left, std::optional<Items> right, Arena arena);

Value except(Items items, std::optional<Items> unwanted, Arena arena);

/// Arrays and objects all stay.
Value without_repeated_scalars(NonEmpty<Items> items, Arena arena);

}  // namespace oort::array
