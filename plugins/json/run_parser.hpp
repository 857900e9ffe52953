#pragma once

#include <simdjson.h>

#include <optional>
#include <span>

#include "oort/abi/codec.h"

namespace json {

/// Parses a run of messages that lie line after line in memory as one stream of documents, which
/// costs less than parsing each. The first message that is not exactly the stream's next document
/// spoils the rest of its run. Runs do not overlap, so no byte is scanned here twice.
class RunParser {
 public:
  /// The object that the first of `messages` holds, valid until the next call; or nothing, if it
  /// must be parsed alone. Call it for each message of a batch in turn, with those that remain.
  [[nodiscard]] std::optional<simdjson::dom::object> next(std::span<const oort_message> messages);

 private:
  bool begin_run(std::span<const oort_message> messages);

  simdjson::dom::parser parser_;
  simdjson::dom::document_stream stream_;
  simdjson::dom::document_stream::iterator document_;
  size_t remaining_ = 0;  // Messages of the run.
  bool spoilt_ = false;
};

}  // namespace json
