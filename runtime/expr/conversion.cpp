#include "expr/conversion.hpp"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include "oort/compare.hpp"
#include "oort/text.hpp"

namespace oort::expr {
namespace {

class Converter {
 public:
  Converter(const Validation& validation, Arena arena) : validation_(validation), arena_(arena) {}

  /// `name` is that of the nearest column or member, since an array's items have none.
  [[nodiscard]] Value convert(const Value& value, const sql::ColumnDefinition& column,
                              std::string_view name) const {
    if (value.is_null()) {
      if (!validation_.strict || (!value.is_missing() && !column.parts.empty())) return value;
      if (value.is_missing() && !column.fallback->is_missing())
        return arena_.clone(*column.fallback);
      return arena_.error(fmt::format("{} is {}", name, value.is_missing() ? "missing" : "null"));
    }
    if (column.type == OORT_ARRAY && value.is_array()) return items(value, column.parts[0], name);
    if (column.type == OORT_OBJECT && value.is_object()) return members(value, column);
    if (const Value result = scalar(value, column.type); !result.is_null()) return result;
    const std::string_view wanted = column.type == OORT_INT
                                        ? "a whole number"
                                        : Value(oort_value{{}, 0, column.type, 0}).type_name();
    const std::string_view given = value.is_number() ? *to_text(value, arena_) : value.type_name();
    return arena_.error(fmt::format("{} must be {}, not {}", name, wanted, given));
  }

 private:
  /// NULL if it does not convert.
  [[nodiscard]] Value scalar(const Value& value, oort_type type) const {
    if (type == OORT_FLOAT && value.is_number()) return Value::real(value.number());
    if (type == OORT_TIME) {
      return validation_.strict ? validation_.zone->to_time(value, validation_.timestamp_format)
                                : value;
    }
    if (type == OORT_BYTES && value.is_string()) {
      std::string decoded;
      const bool is_base64 =
          value.size % 4 == 0 && absl::Base64Unescape({value.as.bytes, value.size}, &decoded);
      return is_base64 ? arena_.bytes(decoded) : Value::bytes(value.text());
    }
    if (const auto whole = type == OORT_INT ? whole_number(value) : std::nullopt) {
      return Value::integer(*whole);
    }
    if (const auto truth = type == OORT_BOOL ? to_bool(value) : std::nullopt) {
      return Value::boolean(*truth);
    }
    if (const auto text = type == OORT_STRING ? to_text(value, arena_) : std::nullopt) {
      return Value::string(*text);
    }
    return type == OORT_BYTES && value.is_bytes() ? value : Value::null();
  }

  [[nodiscard]] Value items(const Value& array, const sql::ColumnDefinition& item_type,
                            std::string_view name) const {
    const auto converted = arena_.copy(array.items());
    for (Value& item : converted) {
      item = convert(item, item_type, name);
      if (item.is_error()) return item;
    }
    return Value::array(converted);
  }

  [[nodiscard]] Value members(const Value& object, const sql::ColumnDefinition& column) const {
    const auto converted = arena_.allocate<Member>(column.parts.size());
    size_t count = 0;
    for (const sql::ColumnDefinition& part : column.parts) {
      const Value value = convert(object.find(part.name), part, part.name);
      if (value.is_error()) return value;
      if (!value.is_missing())
        converted[count++] = {arena_.copy(std::string_view(part.name)), value};
    }
    return Value::object(converted.first(count));
  }

  const Validation& validation_;
  Arena arena_;
};

}  // namespace

ExprPtr conversion(const ExprPtr& field, const sql::ColumnDefinition& column,
                   Validation validation) {
  return row_by_row(
      [&column, validation = std::move(validation)](Arena arena, const Value& value) {
        return Converter(validation, arena).convert(value, column, column.name);
      },
      field);
}

}  // namespace oort::expr
