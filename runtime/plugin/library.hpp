#pragma once

#include <filesystem>
#include <memory>

#include "oort/abi/plugin.h"

namespace oort::plugin {

/// Loads a plugin into this process, which runs its code: probe it first. The library stays
/// mapped for good. Throws an Error that says why the file is no plugin for this host.
std::shared_ptr<const oort_plugin> load_library(const std::filesystem::path& file);

}  // namespace oort::plugin
