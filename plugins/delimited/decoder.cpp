#include "decoder.hpp"

#include <simdjson.h>

namespace delimited {
namespace {

bool is_numbered(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) && name.size() > prefix.size() &&
         name.find_first_not_of("0123456789", prefix.size()) == std::string_view::npos;
}

/// A schema with a name such as col2 picks its cells by number, not by its own order.
std::span<const std::string> column_names(const Config& config) {
  const bool picks_by_number = std::ranges::any_of(config.declared_columns, [&](const auto& name) {
    return is_numbered(name, "col") || is_numbered(name, "cols") ||
           is_numbered(name, config.column_prefix);
  });
  return config.columns.empty() && !picks_by_number ? config.declared_columns : config.columns;
}

}  // namespace

Decoder::Decoder(const Config& config)
    : config_(config),
      names_(column_names(config)),
      syntax_{{config.delimiter_or_comma()}, UINT32_MAX} {}

void Decoder::begin_batch(const oort::Rows& rows) {
  if (fields_.empty()) {
    for (const oort_field& field : rows.fields()) fields_.emplace(oort::view(field.name), &field);
  }
  is_file_ = !rows.layout().is_missing();
  layout_ = is_file_ ? Layout::from(rows.layout()) : Layout{config_.delimiter_or_comma()};
  columns_.clear();
}

void Decoder::decode(std::string_view payload, oort::Rows& rows) {
  if (!simdjson::validate_utf8(payload)) throw oort::Error("the text is not UTF-8");
  if (is_file_) return add_row(payload, rows);
  if (payload.empty()) throw oort::Error("the message is empty");
  while (!payload.empty()) {
    const Record record = *syntax_.first_record(payload, true);
    if (record.fault != Record::Fault::sound) throw oort::Error(std::string(unclosed_quote));
    if (!record.text.empty()) add_row(record.text, rows);
    payload.remove_prefix(record.size);
  }
}

void Decoder::add_row(std::string_view record, oort::Rows& rows) {
  const Notation notation = notation_at(rows.line());
  Cells cells(record, layout_.delimiter);
  if (layout_.row_names) cells.next();
  rows.begin_row();
  members_.clear();
  size_t place = 0;
  for (; !cells.done(); ++place) {
    const Cell cell = cells.next();
    const bool is_spare = layout_.least_cells > 0 && place >= layout_.least_cells;
    if (is_spare && cell.text.empty()) continue;
    if (!layout_.header.empty() && place >= layout_.header.size()) throw ragged(record);
    while (place >= columns_.size()) add_column(rows.arena());

    const Column& column = columns_[place];
    if (column.field == nullptr && !rows.whole()) continue;
    const oort::Value value = value_of(cell, column, notation, rows.arena());
    if (column.field != nullptr) rows.set(column.field - rows.fields().data(), value);
    if (rows.whole()) members_.emplace_back(column.name, value);
  }
  if (place < layout_.least_cells) throw ragged(record);
  if (rows.whole()) rows.set_record(rows.arena().object(members_));
}

void Decoder::add_column(oort::Arena arena) {
  const size_t place = columns_.size();
  if (place == most_columns) throw too_many_columns();
  std::string_view name;
  if (!layout_.header.empty()) {
    name = layout_.header[place].text();
  } else if (place < names_.size()) {
    name = arena.copy(names_[place]);
  } else {
    std::string numbered = config_.numbered_column(place);
    while (std::ranges::count(names_, numbered) > 0) numbered += "_2";
    name = arena.copy(numbered);
  }
  const auto field = fields_.find(name);
  columns_.push_back({name, field != fields_.end() ? field->second : nullptr});
}

Notation Decoder::notation_at(uint64_t line) const {
  if (config_.decimal_separator.empty()) {
    return {line >= layout_.mark_line ? layout_.mark : Mark::unknown, false, layout_.delimiter};
  }
  return {config_.decimal_separator == "," ? Mark::comma : Mark::point, true, layout_.delimiter};
}

oort::Value Decoder::value_of(const Cell& cell, const Column& column, const Notation& notation,
                              oort::Arena arena) const {
  if (cell.text.empty()) return oort::Value::null();
  const oort_type declared = column.field != nullptr ? column.field->declared : oort_type{};
  if (declared != OORT_STRING && declared != OORT_BYTES) {
    // A lone message has no neighbours to show how it writes numbers.
    const std::optional<oort::Value> number =
        is_file_ || notation.is_declared ? notation.read(cell.text) : plain_number(cell.text);
    if (number) return *number;
  }
  return oort::Value::string(cell.content(arena));
}

oort::Error Decoder::ragged(std::string_view record) const {
  size_t count = 0;
  for (Cells cells(record, layout_.delimiter); !cells.done(); cells.next()) ++count;
  const size_t expected = layout_.least_cells + (layout_.row_names ? 1 : 0);
  return oort::Error("the row has " + std::to_string(count) + (count == 1 ? " cell" : " cells") +
                     ", but the table has " + std::to_string(expected) +
                     " columns (if a title or footer is the cause, set ignoreStartLines or "
                     "ignoreEndLines)");
}

}  // namespace delimited
