#pragma once

#include <string_view>
#include <vector>

#include "path.hpp"

namespace oort::object {

/// Throws an Error that says what was expected, and where.
std::vector<Step> parse_path(std::string_view text);

}  // namespace oort::object
