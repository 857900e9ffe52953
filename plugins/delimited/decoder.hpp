#pragma once

#include <unordered_map>
#include <vector>

#include "cells.hpp"
#include "config.hpp"
#include "layout.hpp"
#include "oort/codec.hpp"
#include "records.hpp"

namespace delimited {

/// Turns a file's record into a row, and a lone message into a row for each of its lines.
class Decoder {
 public:
  /// `config` must outlive it.
  explicit Decoder(const Config& config);

  void begin_batch(const oort::Rows& rows);
  void decode(std::string_view payload, oort::Rows& rows);

 private:
  struct Column {
    std::string_view name;    // In the batch's arena or layout.
    const oort_field* field;  // If a rule reads it by name.
  };

  void add_row(std::string_view record, oort::Rows& rows);
  void add_column(oort::Arena arena);
  [[nodiscard]] Notation notation_at(uint64_t line) const;
  [[nodiscard]] oort::Value value_of(const Cell& cell, const Column& column,
                                     const Notation& notation, oort::Arena arena) const;
  [[nodiscard]] oort::Error ragged(std::string_view record) const;

  const Config& config_;
  std::span<const std::string> names_;  // Of the columns, where there is no header.
  Syntax syntax_;
  std::unordered_map<std::string_view, const oort_field*> fields_;

  // Of the batch at hand.
  bool is_file_ = false;
  Layout layout_;
  std::vector<Column> columns_;  // As many as its rows have needed.
  std::vector<oort::Member> members_;
};

}  // namespace delimited
