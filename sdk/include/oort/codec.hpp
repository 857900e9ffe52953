// Writing a codec. abi/codec.h has the contract. A codec has any of:
//
//   void decode(std::string_view payload, oort::Rows& rows);
//   void encode(const oort::Value& item, bool framed, oort::Writer& out);
//   std::string_view preamble() const;  // After encoding framed items. It is copied.
//   void split(oort::Split& split);
//
// Messages come in batches. Pointers into a batch and its arena hold until the next one begins,
// which a codec that remembers any hears through these, neither of which may throw:
//
//   void begin_decoding(const oort::Rows& rows);
//   void begin_encoding();
//
// An exception from `decode` or `encode` fails that message alone; one from `split`, the stream.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "oort/abi/codec.h"
#include "oort/plugin.hpp"

namespace oort {

/// Takes the rows that a message decodes to.
class Rows {
 public:
  Rows(const oort_messages* messages, oort_rows* rows) : messages_(messages), rows_(rows) {}

  /// What `split` learnt about the byte stream; missing if the messages came one by one.
  [[nodiscard]] Value layout() const { return messages_->layout; }
  /// Where the message at hand starts in a text file, or else 0.
  [[nodiscard]] uint64_t line() const { return messages_->items[message_].line; }
  /// The message at hand, and those after it in the batch.
  [[nodiscard]] std::span<const oort_message> remaining_messages() const {
    return std::span(messages_->items, messages_->count).subspan(message_);
  }

  [[nodiscard]] Arena arena() const { return Arena(rows_->arena); }
  /// The fields that rules read. Unless `whole`, the others need no decoding.
  [[nodiscard]] std::span<const oort_field> fields() const {
    return {rows_->fields, rows_->field_count};
  }
  [[nodiscard]] bool whole() const { return rows_->whole; }

  /// Adds a row from an object: the simple way.
  void add(const Value& object) {
    begin_row();
    for (size_t field = 0; field < rows_->field_count; ++field) {
      set(field, object.find(view(rows_->fields[field].name)));
    }
    set_record(object);
  }

  /// Adds a row with every field missing, for `set` and `set_record` to fill: the fast way.
  void begin_row() {
    if (rows_->count == rows_->capacity) [[unlikely]]
      rows_->grow(rows_);
    rows_->origins[rows_->count++] = message_;
  }
  void set(size_t field, const Value& value) { rows_->columns[field][rows_->count - 1] = value; }
  void set_record(const Value& object) { rows_->records[rows_->count - 1] = object; }

  /// Adds a row that stands for one which could not be read.
  void add_error(std::string_view reason) {
    begin_row();
    set_record(arena().error(reason));
  }

  /// Runs `body`, which adds the rows of this message. If it throws, they become one error.
  template <class Body>
  void decode_message(size_t index, Body&& body) {
    message_ = static_cast<uint32_t>(index);
    const size_t before = rows_->count;
    try {
      body();
    } catch (const std::exception& failure) {
      for (; rows_->count > before; --rows_->count) {
        for (size_t field = 0; field < rows_->field_count; ++field) set(field, {});
        set_record({});
      }
      add_error(failure.what());
    }
  }

 private:
  const oort_messages* messages_;
  oort_rows* rows_;
  uint32_t message_ = 0;
};

/// One call's share of a byte stream, and the messages that are cut from it. They must be the same
/// wherever the stream was divided between calls: a source resumes by counting them.
class Split {
 public:
  explicit Split(oort_split* split) : split_(split), rest_(view(split->bytes)) {
    split_->count = 0;
    split_->consumed = 0;
  }

  /// What is not yet consumed. The next call begins with what this one leaves.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool at_end() const { return split_->at_end; }
  [[nodiscard]] Arena arena() const { return Arena(split_->arena); }

  void consume(size_t size) {
    rest_.remove_prefix(size);
    split_->consumed += size;
  }

  /// Passes over a byte order mark, if there is one. False if it takes more bytes to tell.
  [[nodiscard]] bool skip_byte_order_mark() {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
      throw Error("the text is in UTF-16: save it as UTF-8");
    }
    if (rest_.starts_with(mark)) {
      consume(mark.size());
      return true;
    }
    return at_end() || !(mark.starts_with(rest_) || rest_ == "\xFF" || rest_ == "\xFE");
  }

  /// `payload` is a part of the stream.
  void add(std::string_view payload, uint64_t line) {
    append(line).payload = Value::bytes(payload);
  }
  void add_error(std::string_view reason, uint64_t line) {
    append(line).payload = arena().error(reason);
  }
  void add_too_large(size_t limit, uint64_t line) {
    add_error("the message is larger than maxMessageBytes (" + std::to_string(limit) + ")", line);
  }
  /// It is copied.
  void set_layout(const Value& layout) { split_->layout = arena().clone(layout); }

 private:
  oort_message& append(uint64_t line) {
    if (split_->count == capacity_) [[unlikely]]
      grow();
    oort_message& message = split_->messages[split_->count++];
    message.meta = Value();
    message.line = line;
    return message;
  }

  /// Makes room for the rest, supposing that its messages are as long as those so far.
  void grow() {
    const size_t expected = capacity_ * rest_.size() / std::max<size_t>(split_->consumed, 1);
    capacity_ += std::max({expected + expected / 8, capacity_ / 2, size_t{16}});
    oort_message* larger = arena().allocate<oort_message>(capacity_).data();
    std::copy_n(split_->messages, split_->count, larger);
    split_->messages = larger;
  }

  oort_split* split_;
  std::string_view rest_;
  size_t capacity_ = 0;
};

/// The size past which `split` refuses a message.
inline size_t max_message_bytes(Host host) {
  return static_cast<size_t>(host.property("maxMessageBytes").as.integer);
}

/// Cuts a byte stream into its lines, leaving out the empty ones.
class LineSplitter {
 public:
  explicit LineSplitter(Host host) : limit_(max_message_bytes(host)) {}

  void split(Split& split) {
    while (!split.rest().empty()) {
      const size_t end = split.rest().find('\n');
      const bool ended = end != std::string_view::npos;
      std::string_view text = split.rest().substr(0, end);
      const size_t size = text.size() + (ended ? 1 : 0);
      if (text.ends_with('\r')) text.remove_suffix(1);
      if (text.size() > limit_ && !std::exchange(discarding_, true)) {
        split.add_too_large(limit_, line_);
      }
      if (!ended && !discarding_ && !split.at_end()) return;
      if (!discarding_ && !text.empty()) split.add(text, line_);
      split.consume(size);
      if (ended) {
        ++line_;
        discarding_ = false;
      }
    }
  }

 private:
  size_t limit_;
  uint64_t line_ = 1;
  bool discarding_ = false;
};

namespace detail {

template <class T>
void decode(void* self, const oort_messages* messages, oort_rows* output) {
  Rows rows(messages, output);
  if constexpr (requires { &T::begin_decoding; }) instance<T>(self).begin_decoding(rows);
  for (size_t index = 0; index < messages->count; ++index) {
    const std::string_view payload = Value(messages->items[index].payload).text();
    rows.decode_message(index, [&] { instance<T>(self).decode(payload, rows); });
  }
}

template <class T>
void encode(void* self, oort_encoding* encoding) {
  const Arena arena(encoding->arena);
  if constexpr (requires { &T::begin_encoding; }) instance<T>(self).begin_encoding();
  for (size_t index = 0; index < encoding->count; ++index) {
    try {
      Writer out(arena);
      instance<T>(self).encode(encoding->items[index], encoding->framed, out);
      encoding->payloads[index] = Value::bytes(out.finish());
    } catch (const std::exception& failure) {
      encoding->payloads[index] = arena.error(failure.what());
    }
  }
  if constexpr (requires { &T::preamble; }) {
    if (encoding->framed) encoding->preamble = lend(arena.copy(instance<T>(self).preamble()));
  }
}

}  // namespace detail

template <class T>
Component codec(const char* name, const char* description = "") {
  static const oort_codec table = [] {
    oort_codec calls{};
    if constexpr (requires { &T::decode; }) calls.decode = &detail::decode<T>;
    if constexpr (requires { &T::encode; }) calls.encode = &detail::encode<T>;
    if constexpr (requires { &T::split; }) {
      calls.split = [](void* self, oort_split* split, oort_error* error) {
        Split part(split);
        return guard(error, [&] { detail::instance<T>(self).split(part); });
      };
    }
    return calls;
  }();
  return detail::component<T, Host>(name, description, {OORT_CODEC_1, &table});
}

}  // namespace oort
