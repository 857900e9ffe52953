#include <bit>

#include "base/document.hpp"
#include "oort/compare.hpp"
#include "oort/pack.hpp"
#include "oort/text.hpp"
#include "seeds.hpp"

namespace oort::testing {
namespace {

Value random_value(Dice& dice, Arena arena, int depth = 0) {
  switch (dice.below(depth < 3 ? 9 : 7)) {
    case 0:
      return Value::null();
    case 1:
      return Value::boolean(dice.one_in(2));
    case 2:
      return Value::integer(static_cast<int64_t>(dice.bits()) >> dice.below(64),
                            dice.one_in(2) ? OORT_VALUE_UNDECLARED : 0);
    case 3:
      return Value::unsigned_integer(dice.bits());
    case 4:
      return Value::real(static_cast<double>(dice.below(1'000'000)) / 7);
    case 5:
      return Value::time(static_cast<int64_t>(dice.bits() >> 12U), -1800);
    case 6:
      return arena.string(std::string(dice.below(200), 'x'));
    case 7:
      return arena.array(
          std::array{random_value(dice, arena, depth + 1), random_value(dice, arena, depth + 1)});
    default:
      return arena.object({{dice.one_in(2) ? "a" : "c", random_value(dice, arena, depth + 1)},
                           {"b", random_value(dice, arena, depth + 1)}});
  }
}

TEST(Pack, GivesBackWhatItWasGivenAndRefusesWhatIsCutShort) {
  for_each_seed(100, [](Dice& dice) {
    OwnedArena values;
    OwnedArena bytes;
    std::vector<Value> rows(20);
    Packer out(bytes);
    for (Value& row : rows) out.row(row = random_value(dice, values));
    const std::string_view packed = out.finish();

    Unpacker in(packed, values);
    for (const Value& row : rows) {
      const Value read = in.row();
      EXPECT_EQ(to_json(read), to_json(row));
      EXPECT_EQ(std::pair(read.type, read.flags), std::pair(row.type, row.flags));
      EXPECT_EQ(hash(read), hash(row));
    }
    Unpacker cut(packed.substr(0, dice.below(packed.size())), values);
    EXPECT_THROW(for (size_t left = rows.size(); left > 0; --left) cut.row(), Error);
  });
}

TEST(Text, WritesEachFloatInItsShortestPlainForm) {
  for_each_seed(20, [](Dice& dice) {
    OwnedArena arena;
    for (int turn = 0; turn < 2000; ++turn) {
      const auto digits =
          static_cast<double>(static_cast<int64_t>(dice.bits()) >> (8 + dice.below(56)));
      const double number = dice.one_in(10) ? std::nextafter(digits / 100, 0)
                                            : digits / std::pow(10.0, dice.below(7));
      std::array<char, 400> want{};
      std::to_chars(want.data(), want.data() + want.size(), number, std::chars_format::fixed);
      ASSERT_EQ(*to_text(Value::real(number), arena), want.data());
    }
  });
}

TEST(Compare, IsExactBeyondWhatFloatsHold) {
  const Value odd = Value::integer(9007199254740993);
  EXPECT_TRUE(std::is_gt(compare(odd, Value::real(9007199254740992.0))));
  EXPECT_TRUE(std::is_lt(compare(Value::integer(INT64_MAX), Value::real(0x1p63))));
  EXPECT_TRUE(std::is_lt(compare(Value::integer(-1), Value::unsigned_integer(UINT64_MAX))));
  EXPECT_TRUE(same(Value::integer(1), Value::real(1)));
  EXPECT_EQ(hash(Value::integer(1)), hash(Value::real(1)));
}

TEST(Yaml, KeepsWhatOnlyLooksLikeANumberAsText) {
  EXPECT_EQ(to_json(*parse_yaml("{a: 007, b: '12', c: 12, d: 1.5, e: no, f: true, g: ~}")),
            R"({"a":"007","b":"12","c":12,"d":1.5,"e":"no","f":true,"g":null})");
  EXPECT_THROW(parse_yaml("a: 1\na: 2"), Error);
}

}  // namespace
}  // namespace oort::testing
