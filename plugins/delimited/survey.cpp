#include "survey.hpp"

#include "cells.hpp"
#include "numbers.hpp"
#include "oort/error.hpp"

namespace delimited {
namespace {

using RowNames = Table::RowNames;

/// A record under one delimiter.
struct Row {
  Row(std::string_view record, std::string_view delimiter) {
    for (Cells each(record, delimiter); !each.done() && cells.size() <= most_columns;) {
      cells.push_back(each.next());
      if (cells.back().text.empty()) continue;
      width = cells.size();
      ++filled;
      has_number = has_number || looks_numeric(cells.back().text);
    }
  }

  [[nodiscard]] bool has(size_t column) const {
    return column < cells.size() && !cells[column].text.empty();
  }

  std::vector<Cell> cells;
  size_t width = 0;  // Up to the last cell that is not empty.
  size_t filled = 0;
  bool has_number = false;
};

/// Whether the row is as long as the header, and all its values but a row name have a name.
bool fits(const Row& header, const Row& row) {
  if (header.width < 2 || row.cells.size() < header.width) return false;
  for (size_t column = 1; column < row.width; ++column) {
    if (row.has(column) && !header.has(column)) return false;
  }
  return true;
}

/// Lines such as "Exported by,Ann" fit each other too, and spreadsheets pad them with delimiters.
bool may_be_notes(const Row& header, const Row& row) {
  const size_t padding = header.cells.size() - header.width;
  return padding > 1 || (header.filled == 2 && header.has(0) && (padding > 0 || !row.has_number));
}

/// As R's write.table gives them: in quotes, or counting up.
bool are_row_names(const Row& header, const Row& first, const std::optional<Row>& second) {
  if (header.cells[0].quoted && first.cells[0].quoted) return true;
  const std::pair start{first.cells[0].text, second ? second->cells[0].text : ""};
  return start == decltype(start){"0", "1"} || start == decltype(start){"1", "2"};
}

class Surveyor {
 public:
  Surveyor(const Sample& sample, std::span<const std::string_view> delimiters, const Config& config)
      : sample_(sample), delimiters_(delimiters), config_(config) {}

  [[nodiscard]] Table without_header() const {
    const auto divides = [&](std::string_view delimiter) {
      return Row(sample_.records[0].text, delimiter).cells.size() > 1;
    };
    if (std::ranges::count_if(delimiters_, divides) > 1) {
      throw oort::Error("the first line has several of tab, semicolon and comma: set delimiter");
    }
    const auto found = std::ranges::find_if(delimiters_, divides);
    return {found != delimiters_.end() ? *found : delimiters_.back(), std::nullopt,
            config_.row_names == true ? RowNames::under_header : RowNames::absent};
  }

  [[nodiscard]] std::optional<Table> with_header() const {
    std::optional<Table> fallback;
    for (size_t place = 0; place + 1 < sample_.records.size(); ++place) {
      const std::string_view delimiter = delimiter_at(place);
      const Row header = *row(place, delimiter);
      const Row first = *row(place + 1, delimiter);
      if (place > 0 && !is_below_titles(place, header, delimiter)) continue;
      if (fallback && !first.has_number) continue;
      if (fits(header, first)) {
        if (!may_be_notes(header, first)) return table_at(place, delimiter);
        if (!fallback) fallback = table_at(place, delimiter);
      } else if (place == 0 && first.cells.size() == 1 && header.cells.size() == 1 &&
                 first.has_number) {
        return table_at(place, delimiter);
      } else if (is_one_short(place, header, first)) {
        const std::optional<Row> second = row(place + 2, delimiter);
        if (!second && !sample_.is_complete && !config_.row_names) return {};
        if (has_row_names(header, first, second)) {
          return Table{delimiter, place, RowNames::beside_header};
        }
      }
    }
    if (!sample_.is_complete) return {};
    return fallback ? fallback : table_at(0, delimiter_at(0));
  }

  /// A header is expected, but the user has not vouched for it.
  void check_header(const Table& table) const {
    const Row header = *row(*table.header, table.delimiter);
    const std::optional<Row> first = row(*table.header + 1, table.delimiter);
    for (size_t column = 0; column < header.width; ++column) {
      const bool above_text =
          first && first->has(column) && !looks_numeric(first->cells[column].text);
      if (looks_numeric(header.cells[column].text) && !above_text) {
        throw oort::Error("the first line has the number " +
                          std::string(header.cells[column].text) +
                          " where a column name is due: set hasHeader to false if it is data, or "
                          "to true if not; or skip it with ignoreStartLines");
      }
    }
  }

 private:
  [[nodiscard]] std::optional<Row> row(size_t place, std::string_view delimiter) const {
    if (place >= sample_.records.size()) return {};
    return Row(sample_.records[place].text, delimiter);
  }

  /// The first under which the next record fits this one, or else the one that divides them most.
  [[nodiscard]] std::string_view delimiter_at(size_t place) const {
    std::string_view best = delimiters_.back();
    std::pair<size_t, size_t> most{1, 1};
    for (const std::string_view delimiter : delimiters_) {
      const Row header = *row(place, delimiter);
      const Row next = row(place + 1, delimiter).value_or(header);
      if (fits(header, next)) return delimiter;
      if (const std::pair cells{header.cells.size(), next.cells.size()}; cells > most) {
        most = cells;
        best = delimiter;
      }
    }
    return best;
  }

  [[nodiscard]] bool is_below_titles(size_t place, const Row& header,
                                     std::string_view delimiter) const {
    for (size_t above = 0; above < place; ++above) {
      if (row(above, delimiter)->filled >= header.filled) return false;
    }
    return !header.has_number;
  }

  [[nodiscard]] bool is_one_short(size_t place, const Row& header, const Row& first) const {
    return config_.row_names != false && header.width == header.cells.size() &&
           first.cells.size() == header.width + 1 &&
           (config_.row_names ||
            (first.width > header.width && !sample_.records[place + 1].follows_blank));
  }

  /// Of a header that is one cell short. If not, it is a title, or the first row is ragged.
  [[nodiscard]] bool has_row_names(const Row& header, const Row& first,
                                   const std::optional<Row>& second) const {
    if (config_.row_names) return true;
    if (second && second->cells.size() != first.cells.size()) return false;
    if (!first.has_number && second && second->has_number) return false;
    if (first.has_number && are_row_names(header, first, second)) return true;
    if (!second) return false;
    throw oort::Error(
        "the header is one cell shorter than the rows: set rowNames to true if they start with a "
        "row name, ignoreStartLines if it is a title, or delimiter if their commas are decimal");
  }

  [[nodiscard]] Table table_at(size_t place, std::string_view delimiter) const {
    const bool has_names = config_.row_names.value_or(!row(place, delimiter)->has(0));
    return {delimiter, place, has_names ? RowNames::under_header : RowNames::absent};
  }

  const Sample& sample_;
  std::span<const std::string_view> delimiters_;
  const Config& config_;
};

}  // namespace

std::optional<Table> survey(const Sample& sample, std::span<const std::string_view> delimiters,
                            const Config& config) {
  const Surveyor surveyor(sample, delimiters, config);
  if (!config.has_header.value_or(config.expect_header && config.columns.empty())) {
    return surveyor.without_header();
  }
  const std::optional<Table> table = surveyor.with_header();
  if (table && !config.has_header) surveyor.check_header(*table);
  return table;
}

}  // namespace delimited
