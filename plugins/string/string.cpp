#include "characters.hpp"
#include "oort/function.hpp"
#include "regex.hpp"

namespace oort::string {
namespace {

using Text = std::string_view;

Text concat(Rest<Value, 1> parts, Arena arena, SizeLimit limit) {
  const std::span<Text> texts = arena.allocate<Text>(parts.size());
  std::ranges::transform(parts, texts.begin(), [&](const Value& part) {
    return part.is_null() ? "" : text_of(part, arena);
  });
  return join(texts, "", arena, limit);
}

int64_t length(Value x, Arena arena) {
  if (x.is_null()) return 0;
  if (x.is_array() || x.is_object() || x.is_bytes()) return x.size;
  return count_characters(text_of(x, arena));
}

int64_t index_of(std::optional<Text> text, std::optional<Text> wanted) {
  const size_t place = text && wanted ? find(*text, *wanted) : Text::npos;
  return place == Text::npos ? -1 : count_characters(text->substr(0, place));
}

enum class Side { left, right };

template <Side side>
Text pad(Text text, Count spaces, Arena arena, SizeLimit limit) {
  limit.check(WideInteger{spaces} + text.size());
  const std::span<char> padded = arena.filled(text.size() + spaces, ' ');
  std::ranges::copy(text, padded.begin() + (side == Side::left ? spaces.number : 0));
  return {padded.data(), padded.size()};
}

struct Substring {
  static void bind(std::span<const oort_argument> arguments) {
    if (arguments.size() < 3) return;
    const auto start = whole_number(arguments[1].constant);
    const auto end = whole_number(arguments[2].constant);
    if (start && end) check_order(*start, *end);
  }

  Text operator()(Text text, Count start, Omittable<Count> end) const {
    text.remove_prefix(first_characters(text, start).size());
    if (!end) return text;
    check_order(start, *end);
    return first_characters(text, *end - start);
  }

  static void check_order(int64_t start, int64_t end) {
    if (end < start) throw Error("the end must not be before the start");
  }
};

/// Removes the first piece of the text and its separator. Nothing is left after the last piece.
Text take_piece(std::optional<Text>& rest, Text separator) {
  const Text text = *rest;
  const size_t end = separator.empty() ? first_characters(text, 1).size() : find(text, separator);
  rest = end < text.size() ? std::optional(text.substr(end + separator.size())) : std::nullopt;
  return text.substr(0, end);
}

Text split_value(Text text, Text separator, int64_t index) {
  int64_t before = index;
  if (index < 0) {
    for (std::optional<Text> rest = text; rest; take_piece(rest, separator)) ++before;
  }
  for (std::optional<Text> rest = text; rest && before >= 0; --before) {
    const Text piece = take_piece(rest, separator);
    if (before == 0) return piece;
  }
  throw Error("there is no piece " + std::to_string(index));
}

std::vector<Component> measuring() {
  return {
      function<&length>({"length", "x",
                         "The number of characters, or the size of an array, an object or bytes",
                         R"(length("köln"))", "4"}),
      function({"numbytes", "text", "The number of bytes in UTF-8", R"(numbytes("köln"))", "5"},
               [](std::optional<Bytes> data) -> int64_t { return data ? std::ssize(*data) : 0; }),
      function({"startswith", "text, prefix", "Whether the text starts with the prefix",
                R"(startswith("pump-1", "pump"))", "true"},
               [](std::optional<Text> text, std::optional<Text> prefix) {
                 return text && prefix && text->starts_with(*prefix);
               }),
      function({"endswith", "text, suffix", "Whether the text ends with the suffix",
                R"(endswith("pump-1", "-2"))", "false"},
               [](std::optional<Text> text, std::optional<Text> suffix) {
                 return text && suffix && text->ends_with(*suffix);
               }),
      function<&index_of>({"indexof", "text, part",
                           "The number of characters before the part first appears, or -1",
                           R"(indexof("kühler-2", "-"))", "6"}),
  };
}

std::vector<Component> building() {
  return {
      function<&concat>({"concat", "x, ...", "The arguments joined as text, without the NULLs",
                         R"(concat("pump", "-", 1))", R"("pump-1")"}),
      function<&to_lower>(
          {"lower", "text", "The text in lower case", R"(lower("KÖLN"))", R"("köln")"}),
      function<&to_upper>(
          {"upper", "text", "The text in upper case", R"(upper("köln"))", R"("KÖLN")"}),
      function<&pad<Side::left>>(
          {"lpad", "text, n", "Adds n spaces in front", R"(lpad("on", 2))", R"("  on")"}),
      function<&pad<Side::right>>(
          {"rpad", "text, n", "Adds n spaces at the end", R"(rpad("on", 2))", R"("on  ")"}),
      function<&reverse>({"reverse", "text", "The characters in reverse order",
                          R"(reverse("köln"))", R"("nlök")"}),
  };
}

std::vector<Component> cutting() {
  return {
      function({"trim", "text", "Drops white space from both ends", R"(trim(" on "))", R"("on")"},
               [](Text text) { return trim_end(trim_start(text)); }),
      function<&trim_start>(
          {"ltrim", "text", "Drops white space from the start", R"(ltrim(" on "))", R"("on ")"}),
      function<&trim_end>(
          {"rtrim", "text", "Drops white space from the end", R"(rtrim(" on "))", R"(" on")"}),
      function<Substring>(
          {"substring", "text, start[, end]",
           "The characters from start up to, but not including, end, counted from 0",
           R"(substring("SN-48213", 3, 5))", R"("48")"}),
      function<&split_value>({"split_value", "text, separator, index",
                              "One piece of the text, counted from 0, or back from -1",
                              R"(split_value("plant/hall/7", "/", 1))", R"("hall")"}),
  };
}

std::vector<Component> matching() {
  return {
      function({"regexp_matches", "text, regex", "Whether the RE2 expression matches anywhere",
                R"(regexp_matches("SN-481", "[0-9]+$"))", "true"},
               [](std::optional<Text> text, std::optional<Parsed<Regex>> regex) {
                 return text && regex && (*regex)->matches(*text);
               }),
      function({"regexp_substr", "text, regex", "The first match, or empty text",
                R"(regexp_substr("bay 12, rack 7", "[0-9]+"))", R"("12")"},
               [](Text text, Parsed<Regex> regex) { return regex->first_match(text); })
          .also("regexp_substring"),
      function({"regexp_replace", "text, regex, replacement",
                "Replaces every match; $1, ${1} and ${name} stand for groups",
                R"sql(regexp_replace("t=21", "(.)=(.+)", "$2:$1"))sql", R"("21:t")"},
               [](Text text, Parsed<Regex> regex, Text replacement, Arena arena, SizeLimit limit) {
                 return regex->replace_all(text, replacement, arena, limit);
               }),
  };
}

}  // namespace
}  // namespace oort::string

OORT_PLUGIN("string", OORT_VERSION, oort::string::measuring(), oort::string::building(),
            oort::string::cutting(), oort::string::matching());
