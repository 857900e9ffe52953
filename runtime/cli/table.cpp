#include "cli/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace oort::cli {

void print_table(const Table& table) {
  std::vector<size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], printable(row[column]).size());
  }
  for (const auto& row : table) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:{}}  ", printable(row[column]), widths[column]);
    fmt::print("{}\n", line.erase(line.find_last_not_of(' ') + 1));
  }
}

}  // namespace oort::cli
