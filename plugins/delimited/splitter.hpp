#pragma once

#include <string>
#include <vector>

#include "config.hpp"
#include "layout.hpp"
#include "oort/codec.hpp"
#include "records.hpp"
#include "survey.hpp"

namespace delimited {

/// Cuts a file into the records of its table, and learns its Layout on the way.
class Splitter {
 public:
  /// `config` must outlive it.
  Splitter(const Config& config, size_t limit);

  void split(oort::Split& split);

 private:
  enum class Stage : uint8_t { byte_order_mark, head, body };

  // Each of these returns false if it needs more bytes.
  bool learn_line_end(const oort::Split& split);
  bool learn_table(oort::Split& split);
  bool take_record(oort::Split& split);
  bool take_row(const Record& record, oort::Split& split);

  [[nodiscard]] Sample take_sample(const oort::Split& split) const;
  void learn_header(std::string_view header, const Table& table);
  void look_for_mark(std::string_view record, oort::Split& split);

  const Config& config_;
  Syntax syntax_;
  Stage stage_ = Stage::byte_order_mark;
  uint64_t line_ = 1;
  bool discarding_ = false;  // The rest of a line that is too large.

  bool expects_totals_ = false;  // Until a row that is named so turns out to be data.
  bool has_rows_ = false;

  oort::OwnedArena memory_;
  Layout layout_;
  std::string header_;  // As written, to know it again where files were joined.

  size_t records_to_search_;   // For the decimal mark.
  std::string doubtful_cell_;  // The first like 1.200, while the mark is unknown.
  uint64_t doubtful_line_ = 0;
};

}  // namespace delimited
