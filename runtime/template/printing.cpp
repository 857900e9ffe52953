#include "template/printing.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>

#include "base/document.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "oort/compare.hpp"
#include "oort/text.hpp"

namespace oort::templates {
namespace {

Value with_sorted_keys(const Value& value, Arena arena) {
  if (value.is_array()) {
    const auto items = arena.copy(value.items());
    for (Value& item : items) item = with_sorted_keys(item, arena);
    return Value::array(items);
  }
  if (!value.is_object()) return value;
  const auto members = arena.copy(sorted_members(value, arena));
  for (Member& member : members) member.value = with_sorted_keys(member.value, arena);
  return Value::object(members);
}

/// One verb of a format, such as %-6.2f.
struct Verb {
  /// Takes it off the front of `format`, which starts after its %.
  explicit Verb(std::string_view& format) {
    const auto take = [&](std::string_view allowed) {
      const std::string_view part = format.substr(0, format.find_first_not_of(allowed));
      format.remove_prefix(part.size());
      return part;
    };
    const auto number = [&] {
      const std::string_view digits = take("0123456789");
      if (digits.size() > 4) fail("a width or a precision can be at most 9999");
      return digits.empty() ? 0 : std::stoi(std::string(digits));
    };
    flags = take("+-# 0");
    width = number();
    if (!take(".").empty()) precision = number();
    if (format.empty()) fail("the format ends in %");
    letter = format[0];
    format.remove_prefix(1);
  }

  template <class Number>
  [[nodiscard]] std::string as_in_c(Number number) const {
    std::string out;
    const std::string spec = fmt::format("%{}*.*{}", flags, letter);
    if (!absl::FormatUntyped(
            &out, absl::UntypedFormatSpec(spec),
            {absl::FormatArg(width), absl::FormatArg(precision), absl::FormatArg(number)})) {
      fail("%{} is not supported", letter);
    }
    return out;
  }

  [[nodiscard]] std::string padded(std::string text) const {
    const auto missing = static_cast<size_t>(
        std::max<ptrdiff_t>(width - std::ranges::count_if(text, starts_character), 0));
    return has('-') ? text.append(missing, ' ') : text.insert(0, missing, has('0') ? '0' : ' ');
  }

  [[nodiscard]] std::string truncated(std::string text) const {
    int seen = 0;
    const auto is_past = [&](char byte) {
      return precision >= 0 && starts_character(byte) && seen++ == precision;
    };
    text.erase(std::ranges::find_if(text, is_past), text.end());
    return text;
  }

  [[nodiscard]] std::string apply(const Value& value, Arena arena) const {
    const auto is = [&](std::string_view letters) {
      return letters.find(letter) != std::string_view::npos;
    };
    const auto whole = whole_number(value);
    if (is("fFeEgG") && value.is_number())
      return letter == 'g' && precision < 0 ? padded(printed(value, arena))
                                            : as_in_c(value.number());
    if (is("dxXo") && value.type == OORT_UINT) return as_in_c(value.as.large);
    if (is("d") && whole) return as_in_c(*whole);
    if (is("xXo") && whole)
      return (*whole < 0 ? "-" : "") +
             as_in_c(*whole < 0 ? -static_cast<uint64_t>(*whole) : static_cast<uint64_t>(*whole));
    if (is("b") && whole) return padded(fmt::format("{:b}", *whole));
    if (is("x") && (value.is_string() || value.is_bytes()))
      return padded(absl::BytesToHexString({value.as.bytes, value.size}));
    if (is("q") && !value.is_null()) return padded(to_json(Value::string(printed(value, arena))));
    if (is("vs") || (is("t") && value.is_bool())) return padded(truncated(printed(value, arena)));
    fail("%{} cannot show {}", printable({&letter, static_cast<size_t>(letter > 0)}),
         value.is_number() ? printed(value, arena) : value.type_name());
  }

  [[nodiscard]] bool has(char flag) const { return flags.find(flag) != std::string_view::npos; }

  std::string_view flags;
  int width = 0;
  int precision = -1;
  char letter = 'v';
};

}  // namespace

std::span<const Member> sorted_members(const Value& object, Arena arena) {
  const auto members = arena.copy(object.members());
  std::ranges::sort(members, {}, &Member::name);
  return members;
}

void print(std::string& out, const Value& value, Arena arena) {
  const char* separator = "";
  if (value.is_array()) {
    out += '[';
    for (const Value& item : value.items())
      print(out += std::exchange(separator, " "), item, arena);
    out += ']';
  } else if (value.is_object()) {
    out += "map[";
    for (const Member& member : sorted_members(value, arena)) {
      print(out.append(std::exchange(separator, " ")).append(member.name()) += ':', member.value,
            arena);
    }
    out += ']';
  } else if (value.is_bytes()) {
    out += absl::Base64Escape({value.as.bytes, value.size});
  } else {
    out += to_text(value, arena).value_or("<nil>");
  }
}

std::string printed(const Value& value, Arena arena) {
  std::string out;
  print(out, value, arena);
  return out;
}

std::string sorted_json(const Value& value, Arena arena) {
  return to_json(with_sorted_keys(value, arena));
}

std::string formatted(std::string_view format, std::span<const Value> arguments, Arena arena) {
  std::string out;
  for (size_t mark = format.find('%'); mark != std::string_view::npos; mark = format.find('%')) {
    out += format.substr(0, mark);
    format.remove_prefix(mark + 1);
    const Verb verb(format);
    if (verb.letter == '%') {
      out += '%';
      continue;
    }
    if (arguments.empty()) fail("the format has more verbs than there are values");
    out += verb.apply(arguments[0], arena);
    arguments = arguments.subspan(1);
  }
  return out.append(format);
}

std::string_view formatted_time(std::string_view layout, const Value& time, const TimeZone& zone,
                                Arena arena) {
  // Longer parts come first.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 25> parts{
      {{"January", "MMMM"},
       {"Jan", "MMM"},
       {"Monday", "EEEE"},
       {"Mon", "EEE"},
       {"MST", "z"},
       {"2006", "yyyy"},
       {"-07:00", "XXX"},
       {"-0700", "XX"},
       {"-07", "X"},
       {".000000000", "SSSSSSSSS"},
       {".000000", "SSSSSS"},
       {".000", "SSS"},
       {"01", "MM"},
       {"02", "dd"},
       {"03", "hh"},
       {"04", "mm"},
       {"05", "ss"},
       {"06", "yy"},
       {"15", "HH"},
       {"PM", "a"},
       {"1", "M"},
       {"2", "d"},
       {"3", "h"},
       {"4", "m"},
       {"5", "s"}}};
  constexpr std::string_view zulu = "Z07:00";
  std::string out;
  while (!layout.empty()) {
    const auto* part = std::ranges::find_if(
        parts, [&](const auto& each) { return layout.starts_with(each.first); });
    if (layout.starts_with(zulu)) {
      out += time.offset_seconds() == 0 ? "Z" : zone.format(time, "XXX", arena).text();
    } else {
      out +=
          part == parts.end() ? layout.substr(0, 1) : zone.format(time, part->second, arena).text();
    }
    layout.remove_prefix(layout.starts_with(zulu) ? zulu.size()
                         : part == parts.end()    ? 1
                                                  : part->first.size());
  }
  return arena.copy(std::string_view(out));
}

}  // namespace oort::templates
