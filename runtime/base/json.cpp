#include <absl/strings/escaping.h>

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/serialize.hpp>
#include <vector>

#include "base/document.hpp"
#include "base/fail.hpp"
#include "oort/text.hpp"

namespace oort {
namespace {

namespace json = boost::json;

/// Builds values from the parser's events. Boost's own tree would drop a repeated key in silence.
struct Builder {
  using Text = json::string_view;
  using Code = json::error_code;
  static constexpr size_t max_object_size = UINT32_MAX;
  static constexpr size_t max_array_size = UINT32_MAX;
  static constexpr size_t max_key_size = UINT32_MAX;
  static constexpr size_t max_string_size = UINT32_MAX;

  static bool on_document_begin(Code& /*error*/) { return true; }
  static bool on_document_end(Code& /*error*/) { return true; }
  static bool on_object_begin(Code& /*error*/) { return true; }
  static bool on_array_begin(Code& /*error*/) { return true; }
  static bool on_number_part(Text /*part*/, Code& /*error*/) { return true; }
  static bool on_comment_part(Text /*part*/, Code& /*error*/) { return true; }
  static bool on_comment(Text /*part*/, Code& /*error*/) { return true; }

  bool on_null(Code& /*error*/) { return push(Value::null()); }
  bool on_bool(bool truth, Code& /*error*/) { return push(Value::boolean(truth)); }
  bool on_int64(int64_t number, Text /*text*/, Code& /*error*/) {
    return push(Value::integer(number, OORT_VALUE_UNDECLARED));
  }
  bool on_uint64(uint64_t number, Text /*text*/, Code& /*error*/) {
    return push(Value::unsigned_integer(number, OORT_VALUE_UNDECLARED));
  }
  bool on_double(double number, Text text, Code& /*error*/) {
    return push(parse_number(text).value_or(Value::real(number)));
  }

  bool on_string_part(Text part, size_t /*size*/, Code& /*error*/) {
    text_so_far += part;
    return true;
  }
  bool on_string(Text part, size_t /*size*/, Code& /*error*/) {
    return push(arena.get().string(std::exchange(text_so_far, {}).append(part)));
  }
  bool on_key_part(Text part, size_t size, Code& error) {
    return on_string_part(part, size, error);
  }
  bool on_key(Text part, size_t size, Code& error) { return on_string(part, size, error); }

  bool on_array_end(size_t count, Code& /*error*/) {
    return replace(count, arena.get().array(std::span(stack).last(count)));
  }
  bool on_object_end(size_t count, Code& error) {
    const auto parts = std::span(stack).last(2 * count);
    const auto members = arena.get().allocate<Member>(count);
    for (size_t index = 0; index < count; ++index)
      members[index] = {parts[2 * index].text(), parts[2 * index + 1]};
    const auto sorted = arena.get().copy<Member>(members);
    std::ranges::sort(sorted, {}, &Member::name);
    if (const auto twin = std::ranges::adjacent_find(sorted, {}, &Member::name);
        twin != sorted.end()) {
      complaint = fmt::format("{} is given twice in the object that ends here", twin->name());
      error = json::error::syntax;
      return false;
    }
    return replace(parts.size(), Value::object(members));
  }

  bool push(const Value& value) { return replace(0, value); }
  bool replace(size_t count, const Value& value) {
    stack.resize(stack.size() - count);
    stack.push_back(value);
    return true;
  }

  OwnedArena arena;
  std::vector<Value> stack;
  std::string text_so_far;
  std::string complaint;
};

void write_json(const Value& value, std::string& out, Arena scratch) {
  const auto quote = [&](std::string_view text) {
    out += json::serialize(json::string_view(text));
  };
  if (value.is_array()) {
    out += '[';
    for (const Value& item : value.items()) {
      if (&item != value.items().data()) out += ',';
      write_json(item, out, scratch);
    }
    out += ']';
  } else if (value.is_object()) {
    out += '{';
    for (const Member& member : value.members()) {
      if (&member != value.members().data()) out += ',';
      quote(member.name());
      out += ':';
      write_json(member.value, out, scratch);
    }
    out += '}';
  } else if (value.is_bytes()) {
    quote(absl::Base64Escape({value.as.bytes, value.size}));
  } else if (value.is_string() || value.is_time()) {
    quote(*to_text(value, scratch));
  } else {
    const bool unwritable = value.is_number() && !std::isfinite(value.number());
    out += unwritable ? "null" : to_text(value, scratch).value_or("null");
  }
}

}  // namespace

OwnedValue parse_json(std::string_view text, JsonStyle style) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const bool lenient = style == JsonStyle::as_people_type;
  json::basic_parser<Builder> parser(json::parse_options{
      .max_depth = OORT_MAX_NESTING, .allow_comments = lenient, .allow_trailing_commas = lenient});
  json::error_code error;
  const size_t read = parser.write_some(false, text.data(), text.size(), error);
  if (!error && read < text.size()) error = json::error::extra_data;
  if (!error) return OwnedValue(parser.handler().stack.back());
  const std::string& complaint = parser.handler().complaint;
  fail("line {}: {}", 1 + std::ranges::count(text.substr(0, read), '\n'),
       complaint.empty() ? "this is not valid JSON: " + error.message() : complaint);
}

std::string to_json(const Value& value) {
  std::string out;
  OwnedArena scratch;
  write_json(value, out, scratch);
  return out;
}

}  // namespace oort
