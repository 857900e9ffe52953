#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oort/error.hpp"
#include "oort/settings.hpp"

namespace delimited {

/// Keeps a hostile row from taking memory out of all proportion to its size.
constexpr size_t most_columns = 100000;

inline oort::Error too_many_columns() {
  return oort::Error("there are more than " + std::to_string(most_columns) + " columns");
}

struct Config {
  [[nodiscard]] std::string_view delimiter_or_comma() const {
    return delimiter.empty() ? std::string_view(",") : delimiter;
  }
  [[nodiscard]] std::string numbered_column(size_t place) const {
    return column_prefix + std::to_string(place);
  }

  std::string delimiter;
  std::vector<std::string> columns;
  std::vector<std::string> declared_columns;
  std::optional<bool> has_header;
  bool expect_header = false;
  std::string column_prefix = "col";
  std::optional<bool> row_names;
  bool keep_totals = false;
  std::string decimal_separator;
  std::optional<bool> escape_formulas;
};

constexpr auto settings = oort::settings(
    oort::optional("delimiter", &Config::delimiter,
                   "Between cells. By default a comma, or in a file also a semicolon or tab"),
    oort::optional("columns", &Config::columns, "The names of the columns, in order")
        .also("fields"),
    oort::optional("declaredColumns", &Config::declared_columns,
                   "Set by the host, from the schema"),
    oort::optional("hasHeader", &Config::has_header, "A line of column names comes first"),
    oort::optional("expectHeader", &Config::expect_header,
                   "Without hasHeader and columns, read a header, and stop if it looks like data"),
    oort::optional("columnPrefix", &Config::column_prefix,
                   "A column with no name is called this, and its number from 0"),
    oort::optional("rowNames", &Config::row_names,
                   "A file's first column holds row names, and is left out"),
    oort::optional("keepTotals", &Config::keep_totals,
                   "A file's last row is data, even if it starts with a word such as Total"),
    oort::optional("decimalSeparator", &Config::decimal_separator,
                   "The decimal mark of numbers; the other one groups thousands")
        .one_of(".|,"),
    oort::optional("escapeFormulas", &Config::escape_formulas,
                   "Write ' before text that a spreadsheet would run. By default, only in files"));

}  // namespace delimited
