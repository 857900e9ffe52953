#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace oort::sql {

/// Where something stands in a statement.
struct Place {
  /// The reason, with the line, the column, and a caret under the text.
  [[nodiscard]] std::string describe(std::string_view reason) const;
  /// Throws an Error that says so.
  [[noreturn]] void fail(std::string_view reason) const;

  std::shared_ptr<const std::string> text;  // Null for what the planner made up.
  size_t offset = 0;
};

}  // namespace oort::sql
