#include "radix.hpp"

#include <array>
#include <charconv>

#include "oort/error.hpp"

namespace oort::math {
namespace {

constexpr uint64_t sign_bit = uint64_t{1} << 63U;

bool is_base(int64_t base) { return (base >= 2 && base <= 36) || (base <= -2 && base >= -36); }

uint64_t read_bits(std::string_view text, int base) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  uint64_t magnitude = 0;
  const auto read = std::from_chars(text.begin(), text.end(), magnitude, std::abs(base));
  if (read.ec == std::errc::result_out_of_range) throw Error("the number has more than 64 bits");
  if (base < 0) magnitude = std::min(magnitude, negative ? sign_bit : sign_bit - 1);
  return negative ? -magnitude : magnitude;
}

std::string_view write_bits(uint64_t bits, int base, Arena arena) {
  std::array<char, 65> digits{};
  char* end = base < 0 ? std::to_chars(digits.begin(), digits.end(), int64_t(bits), -base).ptr
                       : std::to_chars(digits.begin(), digits.end(), bits, base).ptr;
  std::transform(digits.begin(), end, digits.begin(), [](char digit) {
    return digit >= 'a' ? static_cast<char>(digit - 'a' + 'A') : digit;
  });
  return arena.copy(std::string_view(digits.begin(), end));
}

}  // namespace

std::optional<std::string_view> change_base(std::string_view text, int64_t from, int64_t to,
                                            Arena arena) {
  if (!is_base(from) || !is_base(to)) return {};
  return write_bits(read_bits(text, static_cast<int>(from)), static_cast<int>(to), arena);
}

}  // namespace oort::math
