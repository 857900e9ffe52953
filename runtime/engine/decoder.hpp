#pragma once

#include "base/component.hpp"
#include "oort/abi/codec.h"

namespace oort::engine {

/// One push of a source, decoded once for all the rules on it.
struct Input {
  /// Where the message that a row came from is to be found, as in "a.csv:7".
  [[nodiscard]] std::string place_of(uint32_t row) const;

  OwnedArena arena{2048};
  std::span<const oort_message> messages;
  std::string origin;
  std::string position;

  uint32_t count = 0;
  std::span<oort_value*> columns;  // One for each of the decoder's fields.
  oort_value* records = nullptr;
  uint32_t* origins = nullptr;
  Value* metas = nullptr;  // Only if wanted.
};

/// A stream's codec, and the fields that its rules read.
class Decoder {
 public:
  Decoder(const host::Context& context, std::string format, Properties properties);

  [[nodiscard]] std::span<const oort_setting> settings() const {
    return codec_->component().settings();
  }

  [[nodiscard]] const Properties& properties() const { return properties_; }

  /// The field's place in Input::columns. All are added before anything is decoded.
  size_t want_field(const std::string& name, oort_type declared);
  void want_records() { whole_ = true; }
  void want_metas() { metas_ = true; }

  /// Starts a new instance of this codec, or of the stream's if the name is empty.
  void use_codec(std::string_view name, const Properties& overrides);
  void split(oort_split& split);
  void decode(Input& input, const Value& layout);

  /// The keys of the input's first row, whether or not they are wanted.
  [[nodiscard]] std::vector<std::string> keys_of(const Input& input, const Value& layout) const;

 private:
  const host::Context& context_;
  std::string format_;
  Properties properties_;
  Properties overrides_;
  std::unique_ptr<host::Instance> codec_;
  const oort_codec* table_ = nullptr;
  std::vector<std::unique_ptr<std::string>> names_;
  std::vector<oort_field> fields_;
  bool whole_ = false;
  bool metas_ = false;
};

}  // namespace oort::engine
