// Rounding to decimal places. Integers stay exact, but divide as floats do afterwards.
#pragma once

#include "oort/parameters.hpp"

namespace oort::math {

/// To the nearest, and halves away from zero. Negative `digits` round to tens, hundreds and so on.
Value round_to(Number x, int64_t digits);

/// Towards zero. A float counts as the decimal that it is written as, so 0.29 has two places.
Value truncate_to(Number x, int64_t digits);

}  // namespace oort::math
