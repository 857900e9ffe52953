#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <utf8proc.h>

#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "oort/compare.hpp"
#include "template/functions.hpp"
#include "template/printing.hpp"

namespace oort::templates {
namespace {

using Context = const Setting&;

std::string text_of(Context setting, const Value& value) {
  return value.is_null() ? "" : printed(value, setting.arena);
}

template <utf8proc_int32_t (*map)(utf8proc_int32_t)>
Value recased(Context setting, Arguments arguments) {
  const std::string text = text_of(setting, arguments[0]);
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map_custom(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped, {},
      [](utf8proc_int32_t point, void*) { return map(point); }, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  if (size < 0) fail("{}", utf8proc_errmsg(size));
  return setting.text({reinterpret_cast<const char*>(mapped), static_cast<size_t>(size)});
}

template <class Show>
Value joined(Context setting, Arguments items, std::string_view separator, Show show) {
  std::string out;
  std::string_view before;
  for (const Value& item : items) {
    if (!item.is_null())
      out.append(std::exchange(before, separator)) += show(text_of(setting, item));
    setting.check_size(out.size());
  }
  return setting.text(out);
}

Value join(Context setting, Arguments arguments) {
  return joined(setting, arguments[1].is_array() ? arguments[1].items() : arguments.subspan(1),
                text_of(setting, arguments[0]), std::identity());
}

/// Go's Sprint: a space goes between two values if neither is text.
Value print_all(Context setting, Arguments arguments) {
  std::string out;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (index > 0 && !arguments[index].is_string() && !arguments[index - 1].is_string()) out += ' ';
    print(out, arguments[index], setting.arena);
  }
  return setting.text(out);
}

Value replace(Context setting, Arguments arguments) {
  const std::string old = text_of(setting, arguments[0]);
  const std::string fresh = text_of(setting, arguments[1]);
  const std::string text = text_of(setting, arguments[2]);
  size_t size = text.size();
  for (size_t at = text.find(old); !old.empty() && at != std::string::npos;
       at = text.find(old, at + old.size()))
    size += fresh.size() - old.size();
  setting.check_size(size);
  return setting.text(absl::StrReplaceAll(text, {{old, fresh}}));
}

Value split_list(Context setting, Arguments arguments) {
  const std::string separator = text_of(setting, arguments[0]);
  if (separator.empty()) fail("the separator is empty");
  std::vector<Value> parts;
  for (const auto part : absl::StrSplit(text_of(setting, arguments[1]), separator))
    parts.push_back(setting.text({part.data(), part.size()}));
  return setting.arena.array(parts);
}

Value base64(Context setting, Arguments arguments) {
  const Value& value = arguments[0];
  if (value.is_bytes()) return setting.text(printed(value, setting.arena));
  return setting.text(absl::Base64Escape(value.is_array() || value.is_object()
                                             ? sorted_json(value, setting.arena)
                                             : text_of(setting, value)));
}

Value from_base64(Context setting, Arguments arguments) {
  std::string decoded;
  if (!absl::Base64Unescape(text_of(setting, arguments[0]), &decoded) || !is_utf8(decoded))
    fail("it is not text in base64");
  return setting.text(decoded);
}

Value json(Context setting, Arguments arguments) {
  return setting.text(sorted_json(arguments[0], setting.arena));
}

Value url_query(Context setting, Arguments arguments) {
  std::string out;
  for (const unsigned char byte : print_all(setting, arguments).text()) {
    const bool plain =
        absl::ascii_isalnum(byte) ||
        std::string_view("-_.~").find(static_cast<char>(byte)) != std::string_view::npos;
    out += byte == ' ' ? "+"
           : plain     ? std::string(1, static_cast<char>(byte))
                       : fmt::format("%{:02X}", byte);
  }
  return setting.text(out);
}

/// Characters from `from` to before `to`, both clamped.
Value characters(Context setting, const Value& whole, int64_t from, int64_t to) {
  std::string part;
  int64_t index = -1;
  for (const char byte : text_of(setting, whole)) {
    index += starts_character(byte) ? 1 : 0;
    if (index >= from && index < to) part += byte;
  }
  return setting.text(part);
}

int64_t position_of(const Value& value) {
  const auto whole = whole_number(value);
  if (!whole) fail("expected a whole number, not {}", value.type_name());
  return *whole;
}

Value slice(Context setting, Arguments arguments) {
  const Value& whole = arguments[0];
  const int64_t from = arguments.size() > 1 ? position_of(arguments[1]) : 0;
  const int64_t to = arguments.size() > 2 ? position_of(arguments[2]) : whole.size;
  if (!whole.is_array() && !whole.is_string()) fail("cannot slice {}", whole.type_name());
  if (from < 0 || from > to || to > whole.size) fail("{} to {} is out of range", from, to);
  return whole.is_array() ? Value::array(whole.items().subspan(from, to - from))
                          : characters(setting, whole, from, to);
}

Value truncate(Context setting, Arguments arguments) {
  const int64_t count = position_of(arguments[0]);
  const int64_t length = std::ranges::count_if(text_of(setting, arguments[1]), starts_character);
  return count < 0 ? characters(setting, arguments[1], length + count, length)
                   : characters(setting, arguments[1], 0, count);
}

constexpr std::array functions{
    Function{"slice", 1, 3, &slice},
    Function{"trunc", 2, 2, &truncate},
    Function{"substr", 3, 3,
             [](Context in, Arguments a) {
               return characters(in, a[2], position_of(a[0]),
                                 position_of(a[1]) < 0 ? INT64_MAX : position_of(a[1]));
             }},
    Function{"println", 0, many,
             [](Context in, Arguments a) {
               return in.text(std::string(joined(in, a, " ", std::identity()).text()) + '\n');
             }},
    Function{
        "html", 0, many,
        [](Context in, Arguments a) {
          return in.text(absl::StrReplaceAll(
              std::string(print_all(in, a).text()),
              {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&#34;"}, {"'", "&#39;"}}));
        }},
    Function{"print", 0, many, &print_all},
    Function{"printf", 1, many,
             [](Context in, Arguments a) {
               return in.text(formatted(text_of(in, a[0]), a.subspan(1), in.arena));
             }},
    Function{"toString", 1, 1,
             [](Context in, Arguments a) { return in.text(printed(a[0], in.arena)); }},
    Function{"json", 1, 1, &json},
    Function{"toJson", 1, 1, &json},
    Function{"toRawJson", 1, 1, &json},
    Function{
        "fromJson", 1, 1,
        [](Context in, Arguments a) { return in.arena.clone(*parse_json(text_of(in, a[0]))); }},
    Function{"base64", 1, 1, &base64},
    Function{"b64enc", 1, 1, &base64},
    Function{"b64dec", 1, 1, &from_base64},
    Function{"urlquery", 0, many, &url_query},
    Function{"upper", 1, 1, &recased<utf8proc_toupper>},
    Function{"lower", 1, 1, &recased<utf8proc_tolower>},
    Function{"trim", 1, 1,
             [](Context in, Arguments a) {
               return in.text(std::string(absl::StripAsciiWhitespace(text_of(in, a[0]))));
             }},
    Function{"trimPrefix", 2, 2,
             [](Context in, Arguments a) {
               return in.text(std::string(absl::StripPrefix(text_of(in, a[1]), text_of(in, a[0]))));
             }},
    Function{"trimSuffix", 2, 2,
             [](Context in, Arguments a) {
               return in.text(std::string(absl::StripSuffix(text_of(in, a[1]), text_of(in, a[0]))));
             }},
    Function{"contains", 2, 2,
             [](Context in, Arguments a) {
               return Value::boolean(absl::StrContains(text_of(in, a[1]), text_of(in, a[0])));
             }},
    Function{"hasPrefix", 2, 2,
             [](Context in, Arguments a) {
               return Value::boolean(text_of(in, a[1]).starts_with(text_of(in, a[0])));
             }},
    Function{"hasSuffix", 2, 2,
             [](Context in, Arguments a) {
               return Value::boolean(text_of(in, a[1]).ends_with(text_of(in, a[0])));
             }},
    Function{"replace", 3, 3, &replace},
    Function{"splitList", 2, 2, &split_list},
    Function{"join", 2, 2, &join},
    Function{"cat", 0, many,
             [](Context in, Arguments a) { return joined(in, a, " ", std::identity()); }},
    Function{"quote", 0, many,
             [](Context in, Arguments a) {
               return joined(in, a, " ",
                             [](const std::string& text) { return to_json(Value::string(text)); });
             }},
    Function{"squote", 0, many,
             [](Context in, Arguments a) {
               return joined(in, a, " ", [](const std::string& text) { return "'" + text + "'"; });
             }},
};

}  // namespace

std::span<const Function> text_functions() { return functions; }

}  // namespace oort::templates
