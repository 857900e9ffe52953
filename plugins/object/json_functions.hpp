#pragma once

#include <vector>

#include "oort/plugin.hpp"

namespace oort::object {

/// JSON as text, and JSON paths.
std::vector<Component> json_functions();

}  // namespace oort::object
