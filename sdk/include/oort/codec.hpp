// Writing a codec. abi/codec.h has the contract. A codec has any of:
//
//   void decode(std::string_view payload, const oort::Value& layout, oort::Rows& rows);
//   void encode(const oort::Value& item, bool framed, oort::Writer& out);
//   std::string_view preamble() const;  // After encoding framed items. It is copied.
//   void split(oort_split& split);
//
// An exception from `decode` or `encode` fails that message alone.
#pragma once

#include <span>

#include "oort/abi/codec.h"
#include "oort/plugin.hpp"

namespace oort {

/// Takes the rows that a message decodes to.
class Rows {
 public:
  explicit Rows(oort_rows* rows) : rows_(rows) {}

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
    if (rows_->count == rows_->capacity) [[unlikely]] rows_->grow(rows_);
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
  oort_rows* rows_;
  uint32_t message_ = 0;
};

namespace detail {

template <class T>
void decode(void* self, const oort_messages* messages, oort_rows* output) {
  Rows rows(output);
  const Value layout = messages->layout;
  for (size_t index = 0; index < messages->count; ++index) {
    const std::string_view payload = Value(messages->items[index].payload).text();
    rows.decode_message(index, [&] { instance<T>(self).decode(payload, layout, rows); });
  }
}

template <class T>
void encode(void* self, oort_encoding* encoding) {
  const Arena arena(encoding->arena);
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
        return guard(error, [&] { detail::instance<T>(self).split(*split); });
      };
    }
    return calls;
  }();
  return detail::component<T, Host>(name, description, {OORT_CODEC_1, &table});
}

}  // namespace oort
