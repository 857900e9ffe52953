#pragma once

#include <memory>
#include <vector>

#include "keys.hpp"
#include "oort/codec.hpp"
#include "parser.hpp"
#include "run_parser.hpp"

namespace json {

/// Turns an object into a row, and an array of objects into a row each. Of two members with one
/// key, the last gives the value. The rows of a batch share the bytes of their keys.
class Decoder {
 public:
  void begin_batch(const oort::Rows& rows);
  void decode(std::string_view payload, oort::Rows& rows);

 private:
  void decode_alone(std::string_view payload, oort::Rows& rows);
  void decode_each_value(std::string_view line, oort::Rows& rows);
  void add_rows(simdjson::dom::element root, oort::Rows& rows);
  void add_row(simdjson::dom::object object, oort::Rows& rows);
  Keys& keys_at(size_t depth);
  Keys& renew_keys(size_t depth);

  oort::Value convert(simdjson::dom::element element, size_t depth);
  oort::Value convert_array(simdjson::dom::array array, size_t depth);
  /// At depth 0 it also sets the fields of `row`.
  oort::Value convert_object(simdjson::dom::object object, size_t depth, oort::Rows* row);

  RunParser runs_;
  Parser parser_;
  std::vector<std::unique_ptr<Keys>> keys_;  // By depth.
  std::span<const oort_field> fields_;
  oort::Arena arena_{nullptr};
  uint64_t batch_ = 0;
  uint64_t objects_ = 0;
};

}  // namespace json
