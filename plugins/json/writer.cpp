#include "writer.hpp"

#include <absl/strings/escaping.h>

#include <cmath>
#include <cstring>

#include "oort/error.hpp"
#include "oort/text.hpp"

namespace json {
namespace {

constexpr size_t most_remembered_keys = 4096;

/// For each byte, the letter that follows the backslash, or 0 if it stands for itself.
constexpr std::array<char, 256> escapes = [] {
  std::array<char, 256> table{};
  std::fill_n(table.begin(), ' ', 'u');
  table['"'] = '"';
  table['\\'] = '\\';
  table['\n'] = 'n';
  table['\r'] = 'r';
  table['\t'] = 't';
  return table;
}();

/// Copies eight bytes, unless one of them needs an escape.
bool copy_plain_word(const char* from, char* to) {
  constexpr uint64_t ones = 0x0101010101010101;
  const auto any_below = [](uint64_t bytes, uint8_t limit) {
    return (bytes - ones * limit) & ~bytes & (ones * 0x80);
  };
  uint64_t word = 0;
  std::memcpy(&word, from, sizeof word);
  std::memcpy(to, &word, sizeof word);
  return (any_below(word, ' ') | any_below(word ^ (ones * '"'), 1) |
          any_below(word ^ (ones * '\\'), 1)) == 0;
}

/// Copies the text up to its first byte that needs an escape, and says how far that is.
size_t copy_plain(std::string_view text, char* to) {
  size_t size = 0;
  while (size + 8 <= text.size() && copy_plain_word(&text[size], to + size)) size += 8;
  for (; size < text.size() && escapes[static_cast<uint8_t>(text[size])] == 0; ++size) {
    to[size] = text[size];
  }
  return size;
}

char* write_escape(uint8_t byte, char* next) {
  constexpr std::string_view digits = "0123456789abcdef";
  *next++ = '\\';
  *next++ = escapes[byte];
  if (escapes[byte] != 'u') return next;
  return std::ranges::copy(std::array{'0', '0', digits[byte / 16], digits[byte % 16]}, next).out;
}

void write_string(std::string_view text, oort::Writer& out) {
  constexpr size_t quotes_and_escape = 8;
  char* next = out.reserve(text.size() + quotes_and_escape);
  *next++ = '"';
  while (true) {
    const size_t plain = copy_plain(text, next);
    next += plain;
    if (plain == text.size()) break;
    out.advance_to(write_escape(static_cast<uint8_t>(text[plain]), next));
    text.remove_prefix(plain + 1);
    next = out.reserve(text.size() + quotes_and_escape);
  }
  *next++ = '"';
  out.advance_to(next);
}

std::string base64(const oort::Value& bytes) {
  return absl::Base64Escape({bytes.as.bytes, bytes.size});
}

bool is_finite(const oort::Value& value) {
  return value.type != OORT_FLOAT || std::isfinite(value.as.real);
}

}  // namespace

void Writer::write(const oort::Value& value, oort::Writer& out) {
  place_ = 0;
  write_value(value, out);
}

void Writer::write_value(const oort::Value& value, oort::Writer& out) {
  switch (value.type) {
    case OORT_BOOL:
      return out.append(value.is_true() ? "true" : "false");
    case OORT_INT:
    case OORT_UINT:
    case OORT_FLOAT:
      return is_finite(value) ? oort::write_number(out, value) : out.append("null");
    case OORT_TIME:
      out.push_back('"');
      oort::write_time(out, value);
      return out.push_back('"');
    case OORT_STRING:
      return write_string(value.text(), out);
    case OORT_BYTES:
      return write_string(base64(value), out);
    case OORT_ARRAY:
      return write_array(value, out);
    case OORT_OBJECT:
      return write_object(value, out);
    case OORT_ERROR:
      throw oort::Error(std::string(value.text()));
    default:
      return out.append("null");
  }
}

void Writer::write_array(const oort::Value& array, oort::Writer& out) {
  // Items tend to be alike, so the keys of each take the same places.
  const size_t first_place = place_;
  out.push_back('[');
  for (const oort::Value& item : array.items()) {
    if (&item != array.as.items) out.push_back(',');
    place_ = first_place;
    write_value(item, out);
  }
  out.push_back(']');
}

void Writer::write_object(const oort::Value& object, oort::Writer& out) {
  char opening = '{';
  for (const oort::Member& member : object.members()) {
    write_key(std::exchange(opening, ','), member.name(), out);
    write_value(member.value, out);
  }
  if (object.size == 0) out.push_back('{');
  out.push_back('}');
}

inline void Writer::write_key(char opening, std::string_view key, oort::Writer& out) {
  const size_t place = place_++;
  if (place >= keys_.size() || keys_[place].key.data != key.data() ||
      keys_[place].key.size != key.size()) {
    out.push_back(opening);
    return write_new_key(key, place, out);
  }
  const WrittenKey& known = keys_[place];
  char* next = out.reserve(1 + known.text.size());
  *next++ = opening;
  std::memcpy(next, known.text.data(), known.text.size());
  out.advance_to(next + known.size);
}

void Writer::write_new_key(std::string_view key, size_t place, oort::Writer& out) {
  const size_t start = out.size();
  write_string(key, out);
  out.push_back(':');
  const size_t size = out.size() - start;
  if (size > sizeof(WrittenKey::text) || place >= most_remembered_keys) return;
  // A place that is passed over gets a key that none can equal.
  if (place >= keys_.size()) keys_.resize(place + 1, {{nullptr, 1}, 0, {}});
  WrittenKey& known = keys_[place];
  known.key = oort::lend(key);
  known.size = size;
  std::memcpy(known.text.data(), out.reserve(known.text.size()) - size, known.text.size());
}

std::string_view plain_text(const oort::Value& value, oort::Arena arena) {
  if (value.is_null() || !is_finite(value)) return {};
  if (value.type == OORT_BYTES) return arena.copy(base64(value));
  if (const auto text = oort::to_text(value, arena)) return *text;
  oort::Writer out(arena);
  Writer().write(value, out);
  return out.finish();
}

}  // namespace json
