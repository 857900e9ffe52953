// Learns what a library offers in a child process, where a crash or a hang harms nothing.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/component.hpp"

namespace oort::plugin {

struct Offer {
  host::Role role;
  std::string name;
  size_t index;  // Among the plugin's components. An alias repeats its component's.
};

struct Manifest {
  std::string name;
  std::string version;
  std::vector<Offer> offers;
};

/// `PROGRAM --probe FILE` must call `answer_probe`.
inline constexpr std::string_view probe_option = "--probe";

class Prober {
 public:
  /// Manifests are remembered in the folder `memory` by content hash, if it can be written.
  Prober(std::filesystem::path program, std::filesystem::path memory)
      : program_(std::move(program)), memory_(std::move(memory)) {}

  /// Throws an Error that says why the file is no usable plugin.
  [[nodiscard]] Manifest probe(const std::filesystem::path& file) const;

 private:
  std::filesystem::path program_;
  std::filesystem::path memory_;
};

/// The child's side. Returns its exit status.
int answer_probe(const std::filesystem::path& file);

}  // namespace oort::plugin
