#include "splitter.hpp"

#include <absl/strings/match.h>
#include <simdjson.h>

#include <unordered_map>
#include <unordered_set>

#include "cells.hpp"

namespace delimited {
namespace {

constexpr size_t most_records_searched = 1000;

std::vector<std::string_view> possible_delimiters(const Config& config) {
  if (!config.delimiter.empty()) return {config.delimiter};
  return {"\t", ";", ","};
}

bool names_total(const Cell& cell) {
  constexpr std::array<absl::string_view, 6> words{"total", "totals", "grand total",
                                                   "sum",   "summe",  "gesamt"};
  const std::string_view text = trim_end(cell.text, ':');
  return std::ranges::any_of(words, [&](absl::string_view word) {
    return word.size() == text.size() && absl::EqualsIgnoreCase(word, {text.data(), text.size()});
  });
}

/// A repeated name becomes name_2, name_3 and so on, passing over those that other columns have.
void make_distinct(std::span<oort::Value> names, oort::Arena arena) {
  std::unordered_set<std::string_view> taken;
  for (const oort::Value& name : names) taken.insert(name.text());
  std::unordered_map<std::string_view, size_t> uses;
  for (oort::Value& name : names) {
    size_t& count = uses[name.text()];
    if (++count == 1) continue;
    const auto numbered = [&] { return std::string(name.text()) + "_" + std::to_string(count); };
    while (taken.contains(numbered())) ++count;
    name = arena.string(numbered());
    taken.insert(name.text());
  }
}

}  // namespace

Splitter::Splitter(const Config& config, size_t limit)
    : config_(config),
      syntax_{possible_delimiters(config), limit},
      records_to_search_(config.decimal_separator.empty() ? most_records_searched : 0) {}

void Splitter::split(oort::Split& split) {
  if (stage_ == Stage::byte_order_mark) {
    if (!split.skip_byte_order_mark()) return;
    stage_ = Stage::head;
  }
  if (stage_ == Stage::head && !(learn_line_end(split) && learn_table(split))) return;
  while (!split.rest().empty() && take_record(split)) {
  }
  split.set_layout(layout_.to_value(split.arena()));
}

/// Old Mac programs end lines with a carriage return alone.
bool Splitter::learn_line_end(const oort::Split& split) {
  const std::string_view text = split.rest().substr(0, syntax_.limit + 1);
  const size_t end = text.find_first_of("\r\n");
  const size_t next = text.find_first_not_of('\r', end);
  if (next == none) return split.at_end() || text.size() > syntax_.limit;
  syntax_.line_end = text[next] == '\n' ? '\n' : '\r';
  return true;
}

Sample Splitter::take_sample(const oort::Split& split) const {
  Sample sample;
  bool follows_blank = false;
  for (size_t offset = 0; !sample.is_complete;) {
    const std::optional<Record> record =
        syntax_.first_record(split.rest().substr(offset), split.at_end());
    if (!record) break;
    const bool is_sound = record->fault == Record::Fault::sound;
    if (!is_sound && sample.records.empty()) {
      throw oort::Error(record->fault == Record::Fault::too_large
                            ? "the first line is larger than maxMessageBytes"
                            : "in the first line, " + std::string(unclosed_quote));
    }
    const bool is_blank = syntax_.is_blank(record->text);
    if (is_sound && !is_blank) sample.records.push_back({record->text, follows_blank});
    follows_blank = is_blank;
    offset += record->size;
    sample.is_complete = !is_sound || record->size == 0 || offset > syntax_.limit ||
                         sample.records.size() == Sample::most_records;
  }
  return sample;
}

bool Splitter::learn_table(oort::Split& split) {
  const Sample sample = take_sample(split);
  if (sample.records.empty()) {
    if (!sample.is_complete) return false;
    if (split.rest().size() > syntax_.limit) throw oort::Error("the file starts with no table");
    split.consume(split.rest().size());
    return false;
  }
  const std::optional<Table> table = survey(sample, syntax_.delimiters, config_);
  if (!table) return false;

  layout_.delimiter = table->delimiter;
  layout_.row_names = table->row_names != Table::RowNames::absent;
  if (table->header) {
    const std::string_view header = sample.records[*table->header].text;
    learn_header(header, *table);
    // What is left of the header's line is blank.
    const std::string_view head(split.rest().begin(), header.end());
    line_ += std::ranges::count(head, syntax_.line_end);
    split.consume(head.size());
  } else {
    layout_.least_cells = config_.columns.size();
  }
  syntax_.delimiters = {table->delimiter};
  stage_ = Stage::body;
  return true;
}

void Splitter::learn_header(std::string_view header, const Table& table) {
  if (!simdjson::validate_utf8(header)) {
    throw oort::Error("the header is not UTF-8 text: save the file as CSV in UTF-8");
  }
  const oort::Arena arena = memory_;
  std::vector<oort::Value> names;
  Cells cells(header, table.delimiter);
  if (table.row_names == Table::RowNames::under_header) cells.next();
  while (!cells.done()) {
    if (names.size() == most_columns) throw too_many_columns();
    const std::string_view name = cells.next().content(arena);
    names.push_back(arena.string(name.empty() ? config_.numbered_column(names.size()) : name));
    if (!name.empty()) layout_.least_cells = names.size();
  }
  make_distinct(names, arena);
  layout_.header = arena.copy<oort::Value>(names);
  header_ = header;
  expects_totals_ = !config_.keep_totals && names.size() > 1;
}

bool Splitter::take_record(oort::Split& split) {
  if (discarding_) {
    const size_t end = split.rest().find(syntax_.line_end);
    discarding_ = end == none;
    split.consume(discarding_ ? split.rest().size() : end);
    return true;
  }
  const std::optional<Record> record = syntax_.first_record(split.rest(), split.at_end());
  if (!record) return false;
  if (record->fault == Record::Fault::too_large) {
    split.add_too_large(syntax_.limit, line_);
    discarding_ = true;
  } else if (record->fault == Record::Fault::unclosed_quote) {
    split.add_error(unclosed_quote, line_);
  } else if (!syntax_.is_blank(record->text) && record->text != header_) {
    if (!take_row(*record, split)) return false;
  }
  line_ += record->lines;
  split.consume(record->size);
  return true;
}

/// A row of totals below a table would double every sum.
bool Splitter::take_row(const Record& record, oort::Split& split) {
  const bool is_total =
      expects_totals_ && names_total(Cells(record.text, layout_.delimiter).next());
  if (is_total && has_rows_) {
    const std::string_view below = split.rest().substr(record.size, syntax_.limit);
    if (below.size() < syntax_.limit && below.find_first_not_of(" \t\r\n,;") == none) {
      if (!split.at_end()) return false;
      split.add_error(
          "the last row looks like totals: set ignoreEndLines to skip it, or keepTotals to read it",
          line_);
      return true;
    }
  }
  expects_totals_ &= !is_total;
  has_rows_ = true;
  if (records_to_search_ > 0) look_for_mark(record.text, split);
  split.add(record.text, line_);
  return true;
}

void Splitter::look_for_mark(std::string_view record, oort::Split& split) {
  bool has_point = false;
  bool has_comma = false;
  for (Cells cells(record, layout_.delimiter); !cells.done();) {
    const std::string_view text = cells.next().text;
    const Evidence evidence = evidence_in(text);
    has_point |= evidence == Evidence::point;
    has_comma |= evidence == Evidence::comma;
    if (evidence == Evidence::point_or_thousands && doubtful_line_ == 0) {
      doubtful_cell_ = text;
      doubtful_line_ = line_;
    }
  }
  --records_to_search_;
  if (!has_point && !has_comma) return;

  // Where commas divide cells, "1,2" beside 1.5 is a list. Elsewhere 1.5 beside 1,2 is a version.
  layout_.mark = has_comma && !(has_point && layout_.delimiter == ",") ? Mark::comma : Mark::point;
  layout_.mark_line = line_;
  records_to_search_ = 0;
  if (layout_.mark == Mark::comma && doubtful_line_ != 0 && doubtful_line_ != line_) {
    split.add_error(doubtful_cell_ +
                        " was read with a decimal point, but later rows have decimal commas: set "
                        "decimalSeparator to . or ,",
                    doubtful_line_);
  }
}

}  // namespace delimited
