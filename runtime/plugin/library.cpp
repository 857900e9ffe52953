#include "plugin/library.hpp"

#include <boost/dll/shared_library.hpp>

#include "base/fail.hpp"

namespace oort::plugin {
namespace {

namespace dll = boost::dll;

constexpr const char* entry_point = "oort_plugin_entry";

std::string host_abi() { return fmt::format("{}.{}", +OORT_ABI_MAJOR, +OORT_ABI_MINOR); }

std::shared_ptr<dll::shared_library> open(const std::filesystem::path& file) {
  auto library = std::make_shared<dll::shared_library>();
  dll::fs::error_code error;
  // Binding every symbol now turns a missing one into an error here, rather than a later crash.
  // Few libraries survive being unmapped, with their threads, keys and one-time globals.
  const auto resident = static_cast<dll::load_mode::type>(RTLD_NODELETE);
  library->load(absolute(file).string(),
                dll::load_mode::rtld_now | dll::load_mode::rtld_local | resident, error);
  if (error) {
    const char* reason = dlerror();
    fail("it is no plugin for this host's ABI {}: it does not load as a library: {}", host_abi(),
         reason != nullptr ? reason : error.message());
  }
  return library;
}

}  // namespace

std::shared_ptr<const oort_plugin> load_library(const std::filesystem::path& file) {
  const auto library = open(file);
  const oort_plugin* plugin = library->has(entry_point)
                                  ? library->get<decltype(oort_plugin_entry)>(entry_point)()
                                  : nullptr;
  if (plugin == nullptr) {
    fail("it is no plugin: it declares no ABI version through {}, and this host has ABI {}",
         entry_point, host_abi());
  }
  if (plugin->abi_major != OORT_ABI_MAJOR || plugin->abi_minor > OORT_ABI_MINOR) {
    fail("it was built for plugin ABI {}.{}, and this host has ABI {}", plugin->abi_major,
         plugin->abi_minor, host_abi());
  }
  return {library, plugin};
}

}  // namespace oort::plugin
