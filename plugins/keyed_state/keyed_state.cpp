#include "../convert/cast.hpp"
#include "oort/function.hpp"
#include "state_file.hpp"

namespace oort::keyed_state {
namespace {

class GetKeyedState {
 public:
  explicit GetKeyedState(Host host) {
    if (const Value folder = host.property("dataFolder"); folder.is_string()) {
      file_.emplace(std::filesystem::path(folder.text()) / "extState.db");
    }
  }

  Value operator()(std::optional<std::string_view> key, Parsed<convert::Type> type, Value fallback,
                   Calendar calendar, Arena arena) {
    if (!key) return Value::error("the key is NULL");
    Value stored = file_ ? file_->find(*key, arena) : Value::null();
    if (stored.is_null()) return fallback;
    if (stored.is_bytes()) stored = convert::Type("string").cast(stored, calendar, arena);
    return type->cast(stored, calendar, arena);
  }

 private:
  std::optional<StateFile> file_;
};

}  // namespace
}  // namespace oort::keyed_state

OORT_PLUGIN("keyed_state", OORT_VERSION,
            oort::function<oort::keyed_state::GetKeyedState>(
                {"get_keyed_state", "key, type, default",
                 "The key's val in the table keyed_state of extState.db, a SQLite file in the data "
                 "folder, cast to the type; or default",
                 R"(get_keyed_state("limit", "bigint", 7))", "7", nullptr,
                 OORT_FUNCTION_EFFECTFUL}));
