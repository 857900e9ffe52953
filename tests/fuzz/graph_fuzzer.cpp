#include "exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  oort::testing::exercise([&] { return oort::Properties(*oort::parse_json({data, size})); });
  return 0;
}
