#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "base/component.hpp"
#include "plugin/probe.hpp"

namespace oort::plugin {

/// The plugins in some folders. Each is probed at once, and loaded when first needed.
class Registry final : public host::Components {
 public:
  /// Where two plugins offer one name, the earlier folder wins. A file that is no usable plugin is
  /// logged and passed over.
  Registry(std::vector<std::filesystem::path> folders, const Prober& prober);

  std::optional<host::Component> find(host::Role role, std::string_view name) override;
  [[nodiscard]] std::string explain_absence(host::Role role, std::string_view name) const override;

  /// In alphabetical order, aliases included.
  [[nodiscard]] std::vector<std::string> names(host::Role role) const;

  struct Plugin {
    std::filesystem::path file;
    Manifest manifest;
    std::shared_ptr<const oort_plugin> loaded;
  };
  [[nodiscard]] const std::vector<Plugin>& plugins() const { return plugins_; }

 private:
  struct Place {
    size_t plugin;
    size_t component;
  };

  void add(const std::filesystem::path& file, const Prober& prober);

  std::vector<std::filesystem::path> folders_;
  std::vector<Plugin> plugins_;
  std::map<std::pair<host::Role, std::string>, Place> places_;
};

}  // namespace oort::plugin
