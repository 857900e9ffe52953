#pragma once

#include <optional>
#include <string_view>

#include "oort/host.hpp"

namespace oort::convert {

/// One of SQL's scalar types, by its name in lower case.
class Type {
 public:
  explicit Type(std::string_view name);

  /// Throws if the value has no counterpart of this type.
  [[nodiscard]] Value cast(const Value& value, Calendar calendar, Arena arena) const;

 private:
  std::string_view name_;
  oort_type type_;
};

/// The BYTES that padded, standard base64 spells. Line breaks do not count.
std::optional<Value> decode_base64(std::string_view text, Arena arena);

/// The integer of up to 64 bits that the whole text spells, with or without 0x.
std::optional<Value> parse_hexadecimal(std::string_view text);

}  // namespace oort::convert
