#include "run_parser.hpp"

#include "oort/value.hpp"

namespace json {
namespace {

/// Small enough that the text and its index stay in the processor's cache.
constexpr size_t most_run_bytes = size_t{16} << 10U;

std::string_view text_of(const oort_message& message) {
  return oort::Value(message.payload).text();
}

/// It may read the padding after `text`.
bool is_line_before(std::string_view text, std::string_view next) {
  const char* end = text.data() + text.size();
  if (*end == '\r') ++end;
  return end + 1 == next.data() && *end == '\n';
}

}  // namespace

std::optional<simdjson::dom::object> RunParser::next(std::span<const oort_message> messages) {
  if (remaining_ == 0) {
    if (!begin_run(messages)) return std::nullopt;
  } else if (!spoilt_) {
    ++document_;
  }
  --remaining_;
  if (spoilt_) return std::nullopt;

  const std::string_view text = text_of(messages.front());
  simdjson::dom::object object;
  spoilt_ = (*document_).get(object) != simdjson::SUCCESS ||
            document_.source().data() != text.data() || document_.source().size() != text.size();
  return spoilt_ ? std::nullopt : std::optional(object);
}

/// A run ends before a line end, since simdjson may look at the byte that follows it.
bool RunParser::begin_run(std::span<const oort_message> messages) {
  const char* start = text_of(messages.front()).data();
  size_t size = 0;
  size_t count = 0;
  for (; count + 1 < messages.size(); ++count) {
    const std::string_view text = text_of(messages[count]);
    const size_t end = static_cast<size_t>(text.data() - start) + text.size();
    if (end > most_run_bytes || !is_line_before(text, text_of(messages[count + 1]))) break;
    size = end;
  }
  if (count < 2) return false;

  // simdjson counts the document as a level.
  if (parser_.capacity() == 0 && parser_.allocate(most_run_bytes, OORT_MAX_NESTING + 1))
    return false;
  parser_.threaded = false;
  if (parser_.parse_many(start, size, most_run_bytes).get(stream_)) return false;
  document_ = stream_.begin();
  remaining_ = count;
  spoilt_ = false;
  return true;
}

}  // namespace json
