// Making arrays. One that would outgrow a message is refused before it is built.
#pragma once

#include <optional>

#include "oort/parameters.hpp"
#include "oort/results.hpp"

namespace oort::array {

/// NULL if nothing is left without the NULLs.
Value create(Rest<> values);

/// NULL if there are no items.
Value concatenate(Rest<std::optional<Items>, 1> arrays, Arena arena, SizeLimit limit);

/// NULL if there are no items.
Value flatten(NonEmpty<Items> items, Arena arena, SizeLimit limit);

Value repeat(NonEmpty<Value> item, Count times, Arena arena, SizeLimit limit);

/// Empty if `step` leads away from `last`.
Value sequence(int64_t first, int64_t last, Omittable<int64_t> step, Arena arena, SizeLimit limit);

/// Numbers, texts, times, booleans and bytes, each kind by value; then the rest as it was; then
/// NULL.
Value sorted(NonEmpty<Items> items, Arena arena);

std::string_view join_items(NonEmpty<Items> items, std::string_view separator,
                            Omittable<std::string_view> null_text, Arena arena, SizeLimit limit);

}  // namespace oort::array
