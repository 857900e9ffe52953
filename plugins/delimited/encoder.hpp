#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "config.hpp"
#include "oort/arena.hpp"

namespace delimited {

/// Writes a line for each row. Without `columns`, the sorted keys of the first message are the
/// columns, and a cell keeps its place from then on: in a file a later key is an error, and in
/// lone messages it becomes a further column.
class Encoder {
 public:
  /// `config` must outlive it.
  explicit Encoder(const Config& config);

  void encode(const oort::Value& item, bool framed, oort::Writer& out);
  /// The header line, if there is to be one and the columns are known.
  [[nodiscard]] std::string_view preamble() const { return header_; }

 private:
  void add_columns(std::span<const oort::Value> rows, bool framed);
  void add_column(const std::string& name);
  void write_header(bool framed);
  void write_row(const oort::Value& row, bool framed, oort::Writer& out);
  void write_cells(bool framed, oort::Writer& out);
  void write_cell(const oort::Value& value, bool framed, oort::Writer& out);
  [[nodiscard]] size_t column_of(std::string_view key, size_t place);

  const Config& config_;
  std::string_view delimiter_;
  std::vector<std::string> names_;
  std::map<std::string, size_t, std::less<>> columns_;
  std::vector<size_t> last_columns_;  // Of each member of the last row.
  std::vector<oort::Value> rows_;
  std::vector<oort::Value> cells_;
  std::string header_;
  oort::OwnedArena scratch_;
};

}  // namespace delimited
