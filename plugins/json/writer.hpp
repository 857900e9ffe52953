// Values as JSON text. The codecs of flat formats use it too, for values that nest.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "oort/arena.hpp"

namespace json {

/// Writes compact JSON. Bytes are base64, times RFC 3339, and NaN and the infinities null.
///
/// Rows tend to share their keys' bytes, so it remembers by address how the key at each place in
/// the last value was written. Call `forget` before the memory of written values is reused.
class Writer {
 public:
  /// Throws if the value holds an error.
  void write(const oort::Value& value, oort::Writer& out);
  void forget() { keys_.clear(); }

 private:
  /// A key in quotes, with its colon. Longer ones are not remembered.
  struct WrittenKey {
    oort_string key;
    size_t size;
    std::array<char, 32> text;
  };

  void write_value(const oort::Value& value, oort::Writer& out);
  void write_array(const oort::Value& array, oort::Writer& out);
  void write_object(const oort::Value& object, oort::Writer& out);
  void write_key(char opening, std::string_view key, oort::Writer& out);
  void write_new_key(std::string_view key, size_t place, oort::Writer& out);

  std::vector<WrittenKey> keys_;
  size_t place_ = 0;
};

/// As a flat format shows a value: NULL is empty, a scalar has no quotes, and the rest is JSON.
std::string_view plain_text(const oort::Value& value, oort::Arena arena);

}  // namespace json
