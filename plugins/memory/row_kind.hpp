#pragma once

#include <string>

#include "oort/value.hpp"

namespace memory {

/// Reads what a row asks of the lookup tables that receive it.
class RowKinds {
 public:
  /// With no `kind_field`, rows have no kind. Throws if it comes without a `key_field`.
  RowKinds(std::string kind_field, std::string key_field);

  /// A text that lives for ever, and is empty if rows have no kind. Throws if the value is not a
  /// row, has an unknown kind or lacks its key.
  [[nodiscard]] std::string_view of(const oort::Value& row) const;

 private:
  std::string kind_field_;
  std::string key_field_;
};

}  // namespace memory
