#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <utf8proc.h>

#include "cast.hpp"
#include "compression.hpp"
#include "oort/function.hpp"

namespace oort::convert {
namespace {

using Text = std::string_view;

/// The only encoding that there is.
struct Base64 {
  explicit Base64(Text name) {
    if (!absl::EqualsIgnoreCase({name.data(), name.size()}, "base64")) {
      throw Error("the encoding must be base64, not " + describe(Value::string(name)));
    }
  }
};

Text encode(Bytes data, Parsed<Base64> /*encoding*/, Arena arena, SizeLimit limit) {
  limit.check((data.size() + 2) / 3, 4);
  return arena.copy(absl::Base64Escape({data.data(), data.size()}));
}

Value decode(Bytes text, Parsed<Base64> /*encoding*/, Arena arena) {
  return decode_base64(text, arena).value_or(Value::error("the text is not base64"));
}

template <class Algorithm>
Value code(Bytes data, Parsed<Algorithm> algorithm, Arena arena, SizeLimit limit) {
  return Value::bytes((*algorithm)->run(data, arena, limit));
}

bool is_one_character(Text text) {
  utf8proc_int32_t point = 0;
  return !text.empty() && utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                           std::ssize(text), &point) == std::ssize(text);
}

Text character(NonEmpty<Value> x, Arena arena) {
  if (x.is_string() && is_one_character(x.text())) return x.text();
  const int64_t number = whole_number(x).value_or(-1);
  const auto point = static_cast<utf8proc_int32_t>(number);
  if (point != number || !utf8proc_codepoint_valid(point)) {
    throw Error(describe(x) + " is not the code point of a character");
  }
  char* bytes = arena.allocate<char>(4).data();
  return {bytes, bytes + utf8proc_encode_char(point, reinterpret_cast<utf8proc_uint8_t*>(bytes))};
}

Value from_hexadecimal(Text text) {
  if (const std::optional<Value> number = parse_hexadecimal(text)) return *number;
  throw Error(describe(Value::string(text)) + " is not a hexadecimal number of up to 64 bits");
}

Text to_hexadecimal(Integer number, Arena arena) {
  std::array<char, 19> text{'0', 'x'};
  char* end = number.type == OORT_INT
                  ? std::to_chars(text.begin() + 2, text.end(), number.as.integer, 16).ptr
                  : std::to_chars(text.begin() + 2, text.end(), number.as.large, 16).ptr;
  return arena.copy(Text(text.begin(), end));
}

std::vector<Component> functions() {
  return {
      function({"cast", "x, type", "x as a bigint, float, string, boolean, datetime or bytea",
                R"(cast(7.9, "bigint"))", "7"},
               [](NonEmpty<Value> x, Parsed<Type> type, Calendar calendar, Arena arena) {
                 return type->cast(x, calendar, arena);
               }),
      function<&character>(
          {"chr", "code", "The character with this Unicode code point", "chr(65)", R"("A")"}),
      function<&from_hexadecimal>({"hex2dec", "text", "The number that hexadecimal text spells",
                                   R"(hex2dec("0xff"))", "255"}),
      function<&to_hexadecimal>(
          {"dec2hex", "i", "The number in hexadecimal", "dec2hex(255)", R"("0xff")"}),
      function<&encode>({"encode", "data, encoding", "Text or bytes in base64",
                         R"(encode("valve", "base64"))", R"("dmFsdmU=")"}),
      function<&decode>({"decode", "text, encoding", "The bytes that base64 text spells",
                         R"(cast(decode("dmFsdmU=", "base64"), "string"))", R"("valve")"}),
      function<&code<Compressor>>({"compress", "data, algorithm",
                                   "Text or bytes, compressed with zlib, gzip, flate or zstd",
                                   R"(numbytes(compress(lpad("x", 999), "zlib")) < 30)", "true"}),
      function<&code<Decompressor>>(
          {"decompress", "data, algorithm", "The bytes that zlib, gzip, flate or zstd compressed",
           R"(cast(decompress(compress("on", "gzip"), "gzip"), "string"))", R"("on")"}),
  };
}

}  // namespace
}  // namespace oort::convert

OORT_PLUGIN("convert", OORT_VERSION, oort::convert::functions());
