#include "engine/decoder.hpp"

#include <cstring>

#include "base/fail.hpp"

namespace oort::engine {
namespace {

template <class T>
T* enlarged(const T* items, size_t count, size_t capacity, Arena arena) {
  T* room = arena.allocate<T>(capacity).data();
  std::memset(room, 0, capacity * sizeof(T));
  std::copy_n(items, count, room);
  return room;
}

/// Rows that grow in an arena.
struct GrowingRows : oort_rows {
  GrowingRows(std::span<const oort_field> wanted, bool with_records, size_t expected, Arena memory)
      : oort_rows{wanted.data(), wanted.size(), nullptr,     nullptr, nullptr, 0, 0,
                  &double_up,    memory.abi(),  with_records},
        cells(memory.filled<oort_value*>(wanted.size())) {
    columns = cells.data();
    resize(expected);
  }

  static void double_up(oort_rows* rows) {
    static_cast<GrowingRows*>(rows)->resize(2 * rows->capacity + 1);
  }

  void resize(size_t size) {
    capacity = size;
    for (oort_value*& column : cells) column = enlarged(column, count, size, Arena(arena));
    records = enlarged(records, count, size, Arena(arena));
    origins = enlarged(origins, count, size, Arena(arena));
  }

  /// Adds an object, or an ERROR, that needs no codec.
  void add(const Value& record, size_t message) {
    if (count == capacity) grow(this);
    for (size_t field = 0; field < field_count; ++field)
      cells[field][count] = record.find(view(fields[field].name));
    records[count] = record;
    origins[count++] = static_cast<uint32_t>(message);
  }

  std::span<oort_value*> cells;
};

}  // namespace

std::string Input::place_of(uint32_t row) const {
  const oort_message& message = messages[origins[row]];
  if (message.line != 0) return fmt::format("{}:{}", origin, message.line);
  return Value(message.meta).is_object() ? fmt::format("{} {}", origin, to_json(message.meta))
                                         : origin;
}

Decoder::Decoder(const host::Context& context, std::string format, Properties properties)
    : context_(context), format_(std::move(format)), properties_(std::move(properties)) {
  use_codec("", {});
}

size_t Decoder::want_field(const std::string& name, oort_type declared) {
  const auto known = std::ranges::find_if(
      fields_, [&](const oort_field& each) { return view(each.name) == name; });
  if (known != fields_.end()) return known - fields_.begin();
  fields_.push_back({lend(*names_.emplace_back(std::make_unique<std::string>(name))), declared});
  return fields_.size() - 1;
}

void Decoder::use_codec(std::string_view name, const Properties& overrides) {
  const host::Component codec =
      context_.surroundings().components.require(host::Role::codec, name.empty() ? format_ : name);
  const auto* table = codec.table<oort_codec>(OORT_CODEC_1);
  if (table->decode == nullptr) fail("the format {} can only be written", codec->name);
  codec_ = std::make_unique<host::Instance>(codec, context_, overrides.over(properties_));
  table_ = table;
  overrides_ = overrides;
}

void Decoder::split(oort_split& split) {
  if (table_->split == nullptr)
    fail("the format {} cannot be read from a file", codec_->component()->name);
  checked([&](oort_error* error) { return table_->split(codec_->self(), &split, error); });
}

void Decoder::decode(Input& input, const Value& layout) {
  const Arena arena = input.arena;
  const auto messages = input.messages;
  const auto limit = static_cast<uint64_t>(context_.surroundings().max_message_bytes);
  const auto is_encoded = [&](const oort_message& each) {
    return each.payload.type == OORT_BYTES && each.payload.size <= limit;
  };
  GrowingRows rows(fields_, whole_, messages.size(), arena);
  for (auto next = messages.begin(); next != messages.end();) {
    const auto index = static_cast<uint32_t>(next - messages.begin());
    if (!is_encoded(*next)) {
      const Value payload = (next++)->payload;
      rows.add(payload.is_object() || payload.is_error()
                   ? payload
                   : arena.error(fmt::format("the message has {} bytes, and the limit is {}",
                                             payload.size, limit)),
               index);
      continue;
    }
    const auto end = std::find_if_not(next, messages.end(), is_encoded);
    const oort_messages run{&*next, static_cast<size_t>(end - next), layout};
    const size_t before = rows.count;
    table_->decode(codec_->self(), &run, &rows);
    for (size_t row = before; index > 0 && row < rows.count; ++row) rows.origins[row] += index;
    next = end;
  }
  input.count = static_cast<uint32_t>(rows.count);
  input.columns = rows.cells;
  input.records = rows.records;
  input.origins = rows.origins;
  if (!metas_) return;
  input.metas = arena.allocate<Value>(rows.count).data();
  for (size_t row = 0; row < rows.count; ++row) input.metas[row] = messages[rows.origins[row]].meta;
}

std::vector<std::string> Decoder::keys_of(const Input& input, const Value& layout) const {
  Decoder other(context_, codec_->component()->name, overrides_.over(properties_));
  other.want_records();
  Input sample;
  sample.messages = input.messages.first(std::min<size_t>(input.messages.size(), 1));
  other.decode(sample, layout);
  std::vector<std::string> keys;
  if (const Value row = sample.count > 0 ? Value(sample.records[0]) : Value(); row.is_object()) {
    for (const Member& member : row.members()) keys.emplace_back(member.name());
  }
  return keys;
}

}  // namespace oort::engine
