#pragma once

#include "expr/environment.hpp"
#include "oort/abi/codec.h"

namespace oort::engine {

/// Turns a sink's items into payloads: its codec, and then compression.
class Encoder {
 public:
  Encoder(const host::Context& context, const std::string& format, const std::string& compression,
          const Properties& properties, bool framed);

  [[nodiscard]] std::span<const oort_setting> settings() const {
    return codec_.component().settings();
  }

  struct Encoded {
    std::span<Value> payloads;  // BYTES or an ERROR for each item.
    std::string_view preamble;
  };
  /// With `are_text`, the items are payloads already, and only need framing.
  Encoded encode(std::span<const Value> items, bool are_text, Arena arena);

 private:
  void compress(std::span<Value> payloads, Arena arena);

  host::Instance codec_;
  const oort_codec& calls_;
  bool framed_;
  std::unique_ptr<expr::Environment> environment_;
  std::shared_ptr<expr::Slot> plain_;
  expr::ExprPtr compressed_;
};

}  // namespace oort::engine
