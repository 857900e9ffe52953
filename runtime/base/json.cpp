#include <absl/strings/escaping.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/stream_parser.hpp>

#include "base/document.hpp"
#include "base/fail.hpp"
#include "oort/text.hpp"

namespace oort {
namespace {

namespace json = boost::json;

Value from_json(const json::value& node, Arena arena) {
  switch (node.kind()) {
    case json::kind::bool_:
      return Value::boolean(node.get_bool());
    case json::kind::int64:
      return Value::integer(node.get_int64(), OORT_VALUE_UNDECLARED);
    case json::kind::uint64:
      return Value::unsigned_integer(node.get_uint64(), OORT_VALUE_UNDECLARED);
    case json::kind::double_:
      return Value::real(node.get_double());
    case json::kind::string:
      return Value::string(node.get_string());
    case json::kind::array: {
      const auto items = arena.allocate<Value>(node.get_array().size());
      std::ranges::transform(node.get_array(), items.begin(),
                             [&](const json::value& item) { return from_json(item, arena); });
      return Value::array(items);
    }
    case json::kind::object: {
      const auto members = arena.allocate<Member>(node.get_object().size());
      std::ranges::transform(node.get_object(), members.begin(), [&](const auto& member) {
        return Member(member.key(), from_json(member.value(), arena));
      });
      return Value::object(members);
    }
    default:
      return Value::null();
  }
}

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

OwnedValue parse_json(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  json::stream_parser parser({}, {.max_depth = OORT_MAX_NESTING});
  json::error_code error;
  const size_t read = parser.write(text.data(), text.size(), error);
  if (!error) parser.finish(error);
  if (error) {
    fail("line {}: this is not valid JSON: {}", 1 + std::ranges::count(text.substr(0, read), '\n'),
         error.message());
  }
  OwnedArena arena;
  return OwnedValue(from_json(parser.release(), arena));
}

std::string to_json(const Value& value) {
  std::string out;
  OwnedArena scratch;
  write_json(value, out, scratch);
  return out;
}

}  // namespace oort
