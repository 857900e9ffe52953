#include "exercise.hpp"
#include "sql/parser.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view text(data, size);
  try {
    oort::sql::parse_script(text);
  } catch (const oort::Error&) {
    return 0;
  }
  for (const bool event_time : {false, true}) {
    oort::testing::exercise([&] { return oort::testing::sql_rule(text, event_time); });
  }
  return 0;
}
