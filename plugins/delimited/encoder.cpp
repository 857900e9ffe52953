#include "encoder.hpp"

#include <set>

#include "../json/writer.hpp"
#include "cells.hpp"
#include "numbers.hpp"

namespace delimited {
namespace {

using oort::Value;

bool is_formula(std::string_view text) {
  return text.size() > 1 && std::string_view("=+-@\t\r").find(text.front()) != none &&
         !plain_number(text);
}

bool needs_quotes(std::string_view text, std::string_view delimiter) {
  return text.starts_with(' ') || text.ends_with(' ') ||
         std::ranges::any_of(text, [&](char character) {
           return character == '"' || character == '\n' || character == '\r' ||
                  character == delimiter.front();
         });
}

/// A batch of results is an array of arrays of rows.
void gather_rows(const Value& item, std::vector<Value>& rows) {
  if (item.is_object()) return rows.push_back(item);
  if (!item.is_array())
    throw oort::Error("expected a row, but found " + std::string(item.type_name()));
  for (const Value& part : item.items()) gather_rows(part, rows);
}

}  // namespace

Encoder::Encoder(const Config& config) : config_(config), delimiter_(config.delimiter_or_comma()) {
  for (const std::string& name : config.columns) add_column(name);
}

void Encoder::encode(const Value& item, bool framed, oort::Writer& out) {
  rows_.clear();
  gather_rows(item, rows_);
  if (config_.columns.empty()) add_columns(rows_, framed);
  if (config_.has_header == true && header_.empty() && !names_.empty()) write_header(framed);
  if (rows_.empty()) return;

  if (!framed) out.append(header_);
  for (const Value& row : rows_) write_row(row, framed, out);
  if (!framed) out.truncate(out.size() - 1);
}

void Encoder::add_columns(std::span<const Value> rows, bool framed) {
  const bool is_fixed = framed && !names_.empty();
  std::set<std::string> fresh;
  for (const Value& row : rows) {
    for (size_t place = 0; place < row.size; ++place) {
      const oort::Member& member = row.members()[place];
      if (column_of(member.name(), place) != none) continue;
      if (!is_fixed) {
        fresh.emplace(member.name());
      } else if (!member.content().is_null()) {
        throw oort::Error("the file has no column " + std::string(member.name()) +
                          ", since its first row had none: list every column in fields");
      }
    }
  }
  if (names_.size() + fresh.size() > most_columns) throw too_many_columns();
  for (const std::string& name : fresh) add_column(name);
}

void Encoder::add_column(const std::string& name) {
  if (!columns_.emplace(name, names_.size()).second) {
    throw oort::Error("the column " + name + " is listed twice");
  }
  names_.push_back(name);
  header_.clear();
}

/// Rows tend to have their keys in one order.
size_t Encoder::column_of(std::string_view key, size_t place) {
  if (place >= last_columns_.size()) last_columns_.resize(place + 1, none);
  size_t& column = last_columns_[place];
  if (column == none || names_[column] != key) {
    const auto found = columns_.find(key);
    column = found != columns_.end() ? found->second : none;
  }
  return column;
}

void Encoder::write_header(bool framed) {
  cells_.clear();
  for (const std::string& name : names_) cells_.push_back(Value::string(name));
  oort::OwnedArena memory;
  oort::Writer out(memory);
  write_cells(framed, out);
  header_ = out.finish();
}

void Encoder::write_row(const Value& row, bool framed, oort::Writer& out) {
  cells_.assign(names_.size(), Value());
  for (size_t place = 0; place < row.size; ++place) {
    const oort::Member& member = row.members()[place];
    if (const size_t column = column_of(member.name(), place); column != none) {
      cells_[column] = member.value;
    }
  }
  write_cells(framed, out);
}

void Encoder::write_cells(bool framed, oort::Writer& out) {
  const size_t start = out.size();
  scratch_.reset();
  for (const Value& cell : cells_) {
    if (&cell != cells_.data()) out.append(delimiter_);
    write_cell(cell, framed, out);
  }
  // Readers skip an empty line.
  if (out.size() == start && !cells_.empty()) out.append("\"\"");
  out.push_back('\n');
}

void Encoder::write_cell(const Value& value, bool framed, oort::Writer& out) {
  std::string_view text = json::plain_text(value, scratch_);
  if (value.type == OORT_FLOAT && config_.decimal_separator == ",") {
    const std::span<char> digits = scratch_.get().copy<char>(text);
    std::ranges::replace(digits, '.', ',');
    text = {digits.data(), digits.size()};
  }
  const bool quoted = needs_quotes(text, delimiter_);
  if (quoted) out.push_back('"');
  if (value.is_string() && config_.escape_formulas.value_or(framed) && is_formula(text)) {
    out.push_back('\'');
  }
  if (!quoted) return out.append(text);
  for (const char character : text) {
    if (character == '"') out.push_back('"');
    out.push_back(character);
  }
  out.push_back('"');
}

}  // namespace delimited
