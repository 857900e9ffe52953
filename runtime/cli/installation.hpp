#pragma once

#include "config/configuration.hpp"
#include "plugin/registry.hpp"

namespace oort::cli {

/// The named file, or else etc/oort.yaml beside the program's bin, or else /etc/oort/oort.yaml.
config::Configuration load_configuration(const std::filesystem::path& file);

/// The configuration and the plugins that this program finds from where it lies.
struct Installation {
  /// Also sets the log's level, to no less than `least_level`.
  explicit Installation(const std::filesystem::path& config_file,
                        oort_log_level least_level = OORT_LOG_DEBUG);

  config::Configuration configuration;
  plugin::Registry registry;
  host::Surroundings surroundings;
};

}  // namespace oort::cli
