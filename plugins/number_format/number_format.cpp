// format() stands apart from the string functions because ICU, which knows the locales, is large.
#include <unicode/locid.h>
#include <unicode/numberformatter.h>

#include <charconv>

#include "oort/function.hpp"

namespace oort::number_format {
namespace {

using Places = Between<0, 100>;

/// The number in plain decimal, rounded to exactly this many places.
std::string_view fixed(const Value& number, int places, Arena arena) {
  Writer out(arena);
  if (number.is_integer()) {
    write_number(out, number);
    if (places > 0) out.push_back('.');
    out.advance_to(std::fill_n(out.reserve(places), places, '0'));
  } else {
    const size_t longest = std::numeric_limits<double>::max_exponent10 + 3 + places;
    char* start = out.reserve(longest);
    out.advance_to(
        std::to_chars(start, start + longest, number.as.real, std::chars_format::fixed, places)
            .ptr);
  }
  return out.finish();
}

/// How one language and region write numbers.
class Locale {
 public:
  explicit Locale(std::string_view name) {
    const icu::Locale locale = icu::Locale::createCanonical(std::string(name).c_str());
    const bool odd_region = *locale.getCountry() != '\0' && *locale.getISO3Country() == '\0';
    if (*locale.getISO3Language() == '\0' || odd_region) {
      throw Error("there is no locale " + describe(Value::string(name)));
    }
    formatter_ =
        icu::number::NumberFormatter::withLocale(locale).grouping(UNUM_GROUPING_ON_ALIGNED);
  }

  std::string_view write(std::string_view decimal, int places, Arena arena) {
    if (std::exchange(places_, places) != places) {
      formatter_ = formatter_.precision(icu::number::Precision::fixedFraction(places));
    }
    UErrorCode status = U_ZERO_ERROR;
    std::string text;
    formatter_.formatDecimal(decimal, status).toTempString(status).toUTF8String(text);
    if (U_FAILURE(status) != 0) throw Error(std::string("ICU failed: ") + u_errorName(status));
    return arena.copy(text);
  }

 private:
  icu::number::LocalizedNumberFormatter formatter_;
  int places_ = -1;
};

std::string_view format(Number x, Constant<Places> digits, Omittable<Parsed<Locale>> locale,
                        Arena arena) {
  const auto places = static_cast<int>(*digits);
  const std::string_view decimal = fixed(x, places, arena);
  return locale ? (*locale)->write(decimal, places, arena) : decimal;
}

}  // namespace
}  // namespace oort::number_format

OORT_PLUGIN("number_format", OORT_VERSION,
            oort::function<&oort::number_format::format>(
                {"format", "x, digits[, locale]",
                 "The number as text with this many decimal places, grouped if a "
                 "locale is given",
                 R"(format(1234.567, 2, "de_DE"))", R"("1.234,57")"}));
