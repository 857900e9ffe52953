#include "plugin/registry.hpp"

#include <set>

#include "base/fail.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "plugin/library.hpp"

namespace oort::plugin {

namespace fs = std::filesystem;

Registry::Registry(std::vector<fs::path> folders, const Prober& prober)
    : folders_(std::move(folders)) {
  for (const fs::path& folder : folders_) {
    std::set<fs::path> files;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
      if (entry.path().extension() == ".so") files.insert(entry.path());
    }
    if (absent)
      log::warning("cannot read the plugin folder {}: {}", folder.string(), absent.message());
    for (const fs::path& file : files) {
      try {
        add(file, prober);
      } catch (const Error& error) {
        log::warning("ignoring {}: {}", file.string(), error.what());
      }
    }
  }
}

void Registry::add(const fs::path& file, const Prober& prober) {
  const Plugin& plugin = plugins_.emplace_back(Plugin{file, prober.probe(file), nullptr});
  for (const Offer& offer : plugin.manifest.offers) {
    const auto [place, added] = places_.try_emplace({offer.role, lower_case(offer.name)},
                                                    Place{plugins_.size() - 1, offer.index});
    if (!added) {
      log::warning("ignoring the {} {} of {}: {} has one of that name", name_of(offer.role),
                   offer.name, file.string(), plugins_[place->second.plugin].file.string());
    }
  }
}

std::optional<host::Component> Registry::find(host::Role role, std::string_view name) {
  const auto place = places_.find({role, lower_case(name)});
  if (place == places_.end()) return {};
  Plugin& plugin = plugins_[place->second.plugin];
  return within("cannot load " + plugin.file.string(), [&] {
    if (!plugin.loaded) plugin.loaded = load_library(plugin.file);
    if (place->second.component >= plugin.loaded->component_count) fail("the file has changed");
    return host::Component(&plugin.loaded->components[place->second.component], plugin.loaded);
  });
}

std::string Registry::explain_absence(host::Role role, std::string_view name) const {
  std::string searched;
  for (const fs::path& folder : folders_)
    searched += (searched.empty() ? "" : ", ") + folder.string();

  return fmt::format("there is no {} {}: no plugin in {} provides it{}", name_of(role), name,
                     searched, suggestion(name, names(role)));
}

std::vector<std::string> Registry::names(host::Role role) const {
  std::vector<std::string> result;
  for (const auto& [key, place] : places_) {
    if (key.first == role) result.push_back(key.second);
  }
  return result;
}

}  // namespace oort::plugin
