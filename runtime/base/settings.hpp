// Checks what users wrote against declared settings: the plugins', and the host's own.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/document.hpp"
#include "oort/settings.hpp"

namespace oort {

/// An array with the value of each declared setting, as oort_component.create takes them. Throws
/// an Error that names the setting. Properties that are not declared are left alone.
OwnedValue check_settings(std::span<const oort_setting> declared, const Properties& properties);

/// The Config of a host class that declares settings as a plugin's does.
template <class T>
typename T::Config configure(const Properties& properties) {
  return read_settings<T>(check_settings(declared_settings<T>(), properties)->as.items);
}

/// Appends each name and alias.
void add_setting_names(std::span<const oort_setting> declared, std::vector<std::string>& names);

/// Logs each key of `section` that is not `known`.
void warn_of_unknown_keys(std::string_view owner, const Properties& section,
                          std::span<const std::string> known);

/// Unknown properties are allowed, as eKuiper allows them; one that looks like a slip is logged.
void warn_of_slips(std::string_view owner, const Properties& properties,
                   std::span<const std::string> known);

}  // namespace oort
