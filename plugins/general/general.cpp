#include <chrono>
#include <cinttypes>
#include <random>
#include <thread>

#include "oort/function.hpp"

namespace oort::general {
namespace {

Value coalesce(Rest<Value, 1> values) {
  const auto found = std::ranges::find_if_not(values, &Value::is_null);
  return found != values.end() ? *found : Value::null();
}

Value delay(double milliseconds, NonEmpty<Value> x) {
  constexpr double day = 24 * 60 * 60 * 1000;
  if (!(milliseconds <= day)) throw Error("cannot wait for more than a day");
  std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(milliseconds));
  return x;
}

/// Version 1 of RFC 4122. The node is random, so that no network address leaks.
class NewUuid {
 public:
  std::string_view operator()(Arena arena) {
    using Ticks = std::chrono::duration<uint64_t, std::ratio<1, 10'000'000>>;
    constexpr auto gregorian_reform = std::chrono::sys_days(std::chrono::year(1582) / 10 / 15);
    const auto now = floor<Ticks>(std::chrono::system_clock::now().time_since_epoch()) +
                     Ticks(-gregorian_reform.time_since_epoch());
    ticks_ = std::max(now.count(), ticks_ + 1);

    constexpr size_t length = 36;
    char* text = arena.allocate<char>(length + 1).data();
    std::snprintf(text, length + 1,
                  "%08" PRIx64 "-%04" PRIx64 "-1%03" PRIx64 "-%04" PRIx64 "-%012" PRIx64,
                  ticks_ & 0xFFFFFFFF, (ticks_ >> 32U) & 0xFFFF, (ticks_ >> 48U) & 0xFFF,
                  identity_ >> 48U, identity_ & 0xFFFFFFFFFFFF);
    return {text, length};
  }

 private:
  /// The variant, the clock sequence and the node, whose multicast bit marks it as made up.
  static uint64_t random_identity() {
    std::random_device random;
    return (std::uniform_int_distribution<uint64_t>()(random) >> 2U) | (uint64_t{1} << 63U) |
           (uint64_t{1} << 40U);
  }

  uint64_t identity_ = random_identity();
  uint64_t ticks_ = 0;
};

std::vector<Component> functions() {
  return {
      function({"isnull", "x", "Whether x is NULL or missing", "isnull(x)", "true"},
               [](Value x) { return x.is_null(); }),
      function<&coalesce>({"coalesce", "x, ...", "The first argument that is not NULL",
                           R"(coalesce(x, "none"))", R"("none")"}),
      function({"bypass", "x", "x itself", "bypass(7)", "7"}, [](Value x) { return x; }),
      function<NewUuid>({.name = "newuuid",
                         .description = "A new UUID of version 1",
                         .example = "newuuid()",
                         .flags = OORT_FUNCTION_VOLATILE}),
      function<&delay>({"delay", "milliseconds, x", "x, after waiting this long", "delay(10, 7)",
                        "7", nullptr, OORT_FUNCTION_EFFECTFUL}),
  };
}

}  // namespace
}  // namespace oort::general

OORT_PLUGIN("general", OORT_VERSION, oort::general::functions());
