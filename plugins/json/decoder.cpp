#include "decoder.hpp"

#include "scanner.hpp"

namespace json {
namespace {

using oort::Value;
using simdjson::dom::element_type;

/// simdjson stops counting at a limit.
template <class Container>
size_t size_of(Container container) {
  constexpr size_t saturated = 0xFFFFFF;
  if (container.size() < saturated) return container.size();
  size_t size = 0;
  for ([[maybe_unused]] const auto& item : container) ++size;
  return size;
}

}  // namespace

void Decoder::begin_batch(const oort::Rows& rows) {
  parser_.shrink();
  fields_ = rows.fields();
  arena_ = rows.arena();
  ++batch_;
}

void Decoder::decode(std::string_view payload, oort::Rows& rows) {
  if (const auto object = runs_.next(rows.remaining_messages())) return add_row(*object, rows);
  decode_alone(payload, rows);
}

void Decoder::decode_alone(std::string_view payload, oort::Rows& rows) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (payload.starts_with(byte_order_mark)) payload.remove_prefix(byte_order_mark.size());
  const simdjson::error_code error = parser_.parse(payload);
  if (error == simdjson::SUCCESS) return add_rows(parser_.root(), rows);
  if (rows.layout().is_missing()) throw oort::Error(explain(error, payload));
  decode_each_value(payload, rows);
}

/// The splitter does not look inside the lines of a file, and one may hold several objects.
void Decoder::decode_each_value(std::string_view line, oort::Rows& rows) {
  while (!line.empty()) {
    const auto extent = Scanner(0, false).scan(line);
    const std::string_view text = extent && extent->whole ? line.substr(0, extent->size) : line;
    if (const auto error = parser_.parse(text)) throw oort::Error(explain(error, text));
    add_rows(parser_.root(), rows);
    line.remove_prefix(std::min(line.find_first_not_of(", \t\r", text.size()), line.size()));
  }
}

void Decoder::add_rows(simdjson::dom::element root, oort::Rows& rows) {
  if (root.is_object()) return add_row(root.get_object().value_unsafe(), rows);
  const auto refuse = [&](const char* context, simdjson::dom::element found) {
    return oort::Error(std::string("expected a JSON object or an array of objects, but found ") +
                       context + std::string(convert(found, 1).type_name()));
  };
  if (!root.is_array()) throw refuse("", root);
  const simdjson::dom::array items = root.get_array().value_unsafe();
  for (const simdjson::dom::element item : items) {
    if (!item.is_object()) throw refuse("an array that holds ", item);
    add_row(item.get_object().value_unsafe(), rows);
  }
}

inline Keys& Decoder::keys_at(size_t depth) {
  if (depth < keys_.size() && !keys_[depth]->crowded()) [[likely]]
    return *keys_[depth];
  return renew_keys(depth);
}

Keys& Decoder::renew_keys(size_t depth) {
  const bool names_columns = depth == 0 || keys_.empty();
  while (keys_.size() <= depth) keys_.push_back(std::make_unique<Keys>());
  keys_[depth] = std::make_unique<Keys>();
  for (uint32_t column = 0; names_columns && column < fields_.size(); ++column) {
    keys_[0]->find(oort::view(fields_[column].name)).column = column;
  }
  return *keys_[depth];
}

[[gnu::always_inline]] inline Value Decoder::convert(simdjson::dom::element element, size_t depth) {
  switch (element.type()) {
    case element_type::STRING:
      return arena_.string(element.get_string().value_unsafe());
    case element_type::INT64:
      return Value::integer(element.get_int64().value_unsafe(), OORT_VALUE_UNDECLARED);
    case element_type::UINT64:
      return Value::unsigned_integer(element.get_uint64().value_unsafe(), OORT_VALUE_UNDECLARED);
    case element_type::DOUBLE:
      return Value::real(element.get_double().value_unsafe());
    case element_type::BOOL:
      return Value::boolean(element.get_bool().value_unsafe());
    case element_type::ARRAY:
      return convert_array(element.get_array().value_unsafe(), depth);
    case element_type::OBJECT:
      return convert_object(element.get_object().value_unsafe(), depth, nullptr);
    default:
      return Value::null();
  }
}

void Decoder::add_row(simdjson::dom::object object, oort::Rows& rows) {
  rows.begin_row();
  if (rows.whole()) return rows.set_record(convert_object(object, 0, &rows));
  Keys& keys = keys_at(0);
  for (const auto [name, element] : object) {
    const uint32_t column = keys.find(name).column;
    if (column != Key::unread) rows.set(column, convert(element, 1));
  }
}

Value Decoder::convert_array(simdjson::dom::array array, size_t depth) {
  const std::span<Value> items = arena_.allocate<Value>(size_of(array));
  Value* next = items.data();
  for (const simdjson::dom::element item : array) *next++ = convert(item, depth + 1);
  return Value::array(items);
}

Value Decoder::convert_object(simdjson::dom::object object, size_t depth, oort::Rows* row) {
  Keys& keys = keys_at(depth);
  const std::span<oort::Member> members = arena_.allocate<oort::Member>(size_of(object));
  const uint64_t identity = ++objects_;
  uint32_t count = 0;
  for (const auto [name, element] : object) {
    Key& key = keys.find(name);
    if (key.batch != batch_) [[unlikely]] {
      key.batch = batch_;
      key.bytes = arena_.copy(name).data();
    }
    if (std::exchange(key.object, identity) != identity) key.member = count++;
    // Part by part: a whole Member would be put together on the stack, and stall on being copied.
    oort::Member& member = members[key.member];
    member.key = {key.bytes, name.size()};
    member.value = convert(element, depth + 1);
    if (key.column != Key::unread) row->set(key.column, member.value);
  }
  return Value::object(members.first(count));
}

}  // namespace json
