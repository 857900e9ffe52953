#include "plugin/probe.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

#include "base/descriptor.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "oort/abi/function.h"
#include "oort/abi/operator.h"
#include "oort/abi/sink.h"
#include "oort/abi/source.h"
#include "plugin/library.hpp"

namespace oort::plugin {
namespace {

namespace fs = std::filesystem;

/// Apart from standard output, on which a library may print as it loads.
constexpr int answer_descriptor = 3;
constexpr unsigned deadline_seconds = 10;

std::optional<host::Role> role_of(const oort_component& component) {
  const std::string_view name = component.interface_count > 0 ? component.interfaces[0].name : "";
  if (name == OORT_SOURCE_1) return host::Role::source;
  if (name == OORT_SINK_1) return host::Role::sink;
  if (name == OORT_CODEC_1) return host::Role::codec;
  if (name == OORT_FUNCTION_1 || name == OORT_AGGREGATE_1) return host::Role::function;
  if (name == OORT_OPERATOR_1) return host::Role::graph_node;
  return {};
}

std::string describe(const oort_plugin& plugin) {
  OwnedArena arena;
  Packer out(arena);
  out.text(plugin.name);
  out.text(plugin.version);
  for (size_t index = 0; index < plugin.component_count; ++index) {
    const oort_component& component = plugin.components[index];
    const auto role = role_of(component);
    if (!role) continue;
    std::vector<std::string> names = alternatives(component.aliases);
    names.emplace_back(component.name);
    for (const std::string& name : names) {
      out.count(static_cast<uint64_t>(*role));
      out.text(name);
      out.count(index);
    }
  }
  return std::string(out.finish());
}

Manifest read_manifest(std::string_view description) {
  OwnedArena arena;
  Unpacker in(description, arena);
  Manifest manifest{std::string(in.text()), std::string(in.text()), {}};
  while (!in.at_end()) {
    manifest.offers.push_back(
        {static_cast<host::Role>(in.count()), std::string(in.text()), in.count()});
  }
  return manifest;
}

std::string ask_child(const fs::path& program, const fs::path& file) {
  const Descriptor answer(memfd_create("probe", MFD_CLOEXEC), "cannot probe it");
  std::array<std::string, 3> words{program, std::string(probe_option), file};
  std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, answer.get(), answer_descriptor);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  errno = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (errno != 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
    throw Error::from_errno("cannot probe it", OORT_UNAVAILABLE);
  }
  if (WIFSIGNALED(status)) {
    if (WTERMSIG(status) == SIGALRM) fail("it did not load within {} s", deadline_seconds);
    fail("it crashed while loading: {}", strsignal(WTERMSIG(status)));
  }
  std::string text = read_file(fmt::format("/proc/self/fd/{}", answer.get()));
  if (text.empty()) fail("it ended the process while loading");
  if (WEXITSTATUS(status) != 0) throw Error(text);
  return text;
}

/// The hash of the manifest follows it, so that a torn file is only a miss.
std::string seal(std::string_view description) {
  return fmt::format("{}{:016x}", description, XXH3_64bits(description.data(), description.size()));
}

std::optional<std::string> recall(const fs::path& note) {
  constexpr size_t seal_size = 16;
  std::ifstream input(note, std::ios::binary);
  const std::string sealed(std::istreambuf_iterator<char>(input), {});
  if (sealed.size() < seal_size) return {};
  std::string description = sealed.substr(0, sealed.size() - seal_size);
  return seal(description) == sealed ? std::optional(std::move(description)) : std::nullopt;
}

}  // namespace

Manifest Prober::probe(const fs::path& file) const {
  const std::string content = read_file(file);
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  const fs::path note = memory_ / fmt::format("{:016x}{:016x}-{}.{}", hash.high64, hash.low64,
                                              +OORT_ABI_MAJOR, +OORT_ABI_MINOR);
  if (const auto known = memory_.empty() ? std::nullopt : recall(note))
    return read_manifest(*known);

  const std::string description = ask_child(program_, file);
  if (std::error_code ignored; !memory_.empty()) {
    create_directories(memory_, ignored);
    std::ofstream(note, std::ios::binary) << seal(description);
  }
  return read_manifest(description);
}

int answer_probe(const fs::path& file) {
  alarm(deadline_seconds);
  int status = EXIT_SUCCESS;
  std::string answer;
  try {
    answer = describe(*load_library(file));
  } catch (const std::exception& failure) {
    answer = failure.what();
    status = EXIT_FAILURE;
  }
  return write(answer_descriptor, answer.data(), answer.size()) < 0 ? EXIT_FAILURE : status;
}

}  // namespace oort::plugin
