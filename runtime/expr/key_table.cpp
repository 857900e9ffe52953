#include "expr/key_table.hpp"

#include <absl/container/flat_hash_map.h>

#include "base/document.hpp"
#include "oort/compare.hpp"
#include "oort/text.hpp"

namespace oort::expr {

struct KeyTable::Keys {
  /// Each part is its kind and its text, and a byte that UTF-8 never has.
  std::string_view encode(std::span<const Column> columns, uint32_t row) {
    if (columns.size() == 1 && columns[0][row].is_string()) return columns[0][row].text();
    scratch.reset();
    Writer out(scratch);
    for (const Column& column : columns) {
      if (&column != columns.data()) out.push_back('\xFF');
      write(out, column[row]);
    }
    return out.finish();
  }

  /// Text stands for itself, and anything else begins with a byte that UTF-8 never has.
  void write(Writer& out, const Value& value) const {
    if (value.is_string()) return out.append(value.text());
    if (match == Match::by_value || value.is_null()) out.push_back('\xFE');
    if (const auto whole = whole_number(value)) return write_number(out, Value::integer(*whole));
    if (value.is_number()) return write_number(out, value);
    if (value.is_time()) return write_time(out, Value::time(value.as.integer));
    if (!value.is_null()) out.append(to_json(value));
  }

  uint32_t add(std::string_view key) {
    const auto entry = numbers.lazy_emplace(key, [&](const auto& construct) {
      in_order.push_back(memory.get().copy(key));
      construct(in_order.back(), static_cast<uint32_t>(in_order.size() - 1));
    });
    return entry->second;
  }

  Match match;
  OwnedArena scratch;
  OwnedArena memory;
  std::vector<std::string_view> in_order;
  absl::flat_hash_map<std::string_view, uint32_t> numbers;
};

KeyTable::KeyTable(Match match) : keys_(std::make_unique<Keys>()) { keys_->match = match; }
KeyTable::KeyTable(KeyTable&&) noexcept = default;
KeyTable& KeyTable::operator=(KeyTable&&) noexcept = default;
KeyTable::~KeyTable() = default;

const uint32_t* KeyTable::insert(std::span<const Column> columns, Selection rows, Arena arena) {
  auto* numbers = cells_for<uint32_t>(rows, arena);
  if (columns.empty() && size() == 0) keys_->add({});
  for (const uint32_t row : rows) {
    numbers[row] = columns.empty() ? 0 : keys_->add(keys_->encode(columns, row));
  }
  return numbers;
}

const uint32_t* KeyTable::find(std::span<const Column> columns, Selection rows, Arena arena) {
  auto* numbers = cells_for<uint32_t>(rows, arena);
  for (const uint32_t row : rows) {
    const auto found = keys_->numbers.find(keys_->encode(columns, row));
    numbers[row] = found == keys_->numbers.end() ? absent : found->second;
  }
  return numbers;
}

uint32_t KeyTable::size() const { return static_cast<uint32_t>(keys_->in_order.size()); }

void KeyTable::clear() {
  const size_t expected = size();
  keys_->numbers.clear();
  keys_->numbers.reserve(expected);
  keys_->in_order.clear();
  keys_->memory.reset();
}

void KeyTable::save(Packer& out) const {
  out.count(size());
  for (const std::string_view key : keys_->in_order) out.text(key);
}

void KeyTable::restore(Unpacker& in) {
  for (size_t left = in.length(); left > 0; --left) keys_->add(in.text());
}

}  // namespace oort::expr
