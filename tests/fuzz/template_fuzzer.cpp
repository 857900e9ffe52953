#include "base/text.hpp"
#include "exercise.hpp"
#include "template/template.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace oort;
  static const host::Surroundings surroundings = testing::surroundings();
  std::optional<templates::Template> parsed;
  try {
    parsed.emplace(std::string_view(data, size), surroundings);
  } catch (const Error&) {
    return 0;
  }
  OwnedArena arena;
  for (const Value& item : {testing::sample_rows(), testing::sample_rows().items()[0],
                            testing::sample_rows().items()[4]}) {
    if (!is_utf8(parsed->render(item, arena).text())) std::abort();
  }
  return 0;
}
