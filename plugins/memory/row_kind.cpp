#include "row_kind.hpp"

#include "oort/results.hpp"

namespace memory {

RowKinds::RowKinds(std::string kind_field, std::string key_field)
    : kind_field_(std::move(kind_field)), key_field_(std::move(key_field)) {
  if (!kind_field_.empty() && key_field_.empty()) throw oort::Error("rowkindField needs keyField");
}

std::string_view RowKinds::of(const oort::Value& row) const {
  if (!row.is_object()) throw oort::Error("a row must be an object, not " + oort::describe(row));
  if (kind_field_.empty()) return {};
  if (row.find(key_field_).is_null()) throw oort::Error("the row lacks its key, " + key_field_);
  const oort::Value kind = row.find(kind_field_);
  if (kind.is_null()) return "upsert";
  for (const std::string_view known : {"insert", "update", "upsert", "delete"}) {
    if (kind.is_string() && kind.text() == known) return known;
  }
  throw oort::Error(kind_field_ + " must be insert, update, upsert or delete, not " +
                    oort::describe(kind));
}

}  // namespace memory
