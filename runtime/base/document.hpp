// Definitions and settings are held as the same values that rows are.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "oort/arena.hpp"

namespace oort {

enum class JsonStyle {
  strict,
  as_people_type  // With comments and trailing commas.
};

/// These throw an Error that names the line. A key that is given twice is a mistake.
OwnedValue parse_json(std::string_view text, JsonStyle style = JsonStyle::strict);
OwnedValue parse_yaml(std::string_view text);

/// JSON if the name ends in .json, and otherwise YAML.
OwnedValue read_document(const std::filesystem::path& file);

/// For reports and for fingerprints. Rows on their way to a sink go through a codec instead.
std::string to_json(const Value& value);

std::string read_file(const std::filesystem::path& file);

/// An object whose keys users may write in any case.
class Properties {
 public:
  Properties() = default;
  /// Throws unless `object` is an object or NULL.
  explicit Properties(const Value& object);

  /// Missing if it is absent or NULL.
  [[nodiscard]] Value find(std::string_view name) const;
  /// Throws if it is there but is no text.
  [[nodiscard]] std::string text(std::string_view name, std::string_view fallback = {}) const;

  /// These properties, and those of `base` that they lack.
  [[nodiscard]] Properties over(const Properties& base) const;
  [[nodiscard]] Properties with(std::string_view name, const Value& value) const;

  [[nodiscard]] const Value& object() const { return *object_; }

 private:
  OwnedValue object_{Value::object({})};
};

}  // namespace oort
