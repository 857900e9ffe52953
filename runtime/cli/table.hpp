#pragma once

#include <string>
#include <vector>

namespace oort::cli {

using Table = std::vector<std::vector<std::string>>;

/// In aligned columns, on standard output. The first row is the heading.
void print_table(const Table& table);

}  // namespace oort::cli
