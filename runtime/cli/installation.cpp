#include "cli/installation.hpp"

#include "base/log.hpp"
#include "base/text.hpp"

namespace oort::cli {
namespace {

namespace fs = std::filesystem;

fs::path program() { return fs::read_symlink("/proc/self/exe"); }
fs::path prefix() { return program().parent_path().parent_path(); }

fs::path probe_memory() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME")) return fs::path(cache) / "oort/plugins";
  const char* home = std::getenv("HOME");
  return home != nullptr ? fs::path(home) / ".cache/oort/plugins" : fs::path();
}

std::vector<fs::path> plugin_folders(const config::Configuration& configuration) {
  std::vector<fs::path> folders(configuration.basic.plugin_folders.begin(),
                                configuration.basic.plugin_folders.end());
  folders.push_back(prefix() / OORT_PLUGIN_DIR);
  return folders;
}

config::Configuration with_log_level(config::Configuration configuration,
                                     oort_log_level least_level) {
  const auto levels = alternatives(std::get<0>(config::Basic::settings).declared.choices);
  const auto level = std::ranges::find(levels, configuration.basic.log_level) - levels.begin();
  log::set_level(std::max(static_cast<oort_log_level>(level), least_level));
  return configuration;
}

}  // namespace

config::Configuration load_configuration(const fs::path& file) {
  for (const fs::path& candidate :
       {file, prefix() / "etc/oort.yaml", fs::path("/etc/oort/oort.yaml")}) {
    if (candidate.empty() || (candidate != file && !exists(candidate))) continue;
    const OwnedValue document = read_document(candidate);
    return within(candidate.string(), [&] { return config::Configuration(Properties(*document)); });
  }
  return config::Configuration();
}

Installation::Installation(const fs::path& config_file, oort_log_level least_level)
    : configuration(with_log_level(load_configuration(config_file), least_level)),
      registry(plugin_folders(configuration), plugin::Prober(program(), probe_memory())),
      surroundings{.components = registry,
                   .zone = TimeZone(configuration.basic.timezone),
                   .max_message_bytes = configuration.basic.max_message_bytes,
                   .default_format = configuration.basic.default_format,
                   .props = configuration.props} {}

}  // namespace oort::cli
