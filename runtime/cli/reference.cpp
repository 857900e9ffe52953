// The reference pages, in Markdown, from declarations.
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "cache/settings.hpp"
#include "cli/commands.hpp"
#include "cli/installation.hpp"
#include "engine/shaper.hpp"
#include "expr/intrinsics.hpp"
#include "graph/rule.hpp"

namespace oort::cli {
namespace {

std::string cell(const std::string& text) { return absl::StrReplaceAll(text, {{"|", "\\|"}}); }

std::string code(const char* text) {
  return text != nullptr ? cell(fmt::format("`{}`", text)) : "";
}

std::string other_names(const char* aliases) {
  std::string text;
  for (const std::string& alias : alternatives(aliases))
    text += fmt::format("{}`{}`", text.empty() ? ". Also " : ", ", alias);
  return text;
}

void print_function(const char* name, const oort_signature& signature, const char* description,
                    const char* aliases) {
  fmt::print("| {} | {}{} | {}{}{} | {} |\n",
             code(fmt::format("{}({})", name, signature.parameters).c_str()), cell(description),
             other_names(aliases), code(signature.example),
             signature.input != nullptr ? " on " : "", code(signature.input),
             code(signature.result));
}

/// Calls `visit(plugin, role, component)` for each component, under its own name.
template <class Visit>
void for_each_component(plugin::Registry& registry, Visit visit) {
  for (const auto& plugin : registry.plugins()) {
    for (const plugin::Offer& offer : plugin.manifest.offers) {
      const host::Component component = registry.require(offer.role, offer.name);
      if (offer.name == component->name) visit(plugin.manifest.name, offer.role, component);
    }
  }
}

void print_functions(plugin::Registry& registry) {
  const auto begin = [](std::string_view title) {
    fmt::print("\n## {}\n\n| Call | Gives | Example | Result |\n|---|---|---|---|\n", title);
  };
  fmt::print(
      "# Functions\n\nWritten by `oort reference functions` from the plugins' declarations. Each "
      "example runs as a test.\n\n"
      "Names match in any case. Unless a function says otherwise, a NULL argument gives NULL, and "
      "an\n"
      "argument of the wrong type fails the row. [sql.md](sql.md) explains aggregates and "
      "`OVER`.\n");
  begin("Built into the host");
  for (const expr::Intrinsic& each : expr::intrinsics())
    print_function(each.name, each.signature, each.description, nullptr);
  std::string current;
  for_each_component(
      registry, [&](const std::string& plugin, host::Role role, const host::Component& function) {
        if (role != host::Role::function) return;
        if (std::exchange(current, plugin) != plugin) begin(plugin);
        print_function(function->name, expr::signature_of(function), function->description,
                       function->aliases);
      });
}

void print_settings(std::string_view title, std::string_view about,
                    std::span<const oort_setting> settings) {
  constexpr std::array types{"text", "boolean", "integer", "duration", "list", "any"};
  fmt::print("\n## {}\n\n{}.\n", title, about);
  if (!settings.empty())
    fmt::print("\n| Setting | Type | Default | Meaning |\n|---|---|---|---|\n");
  for (const oort_setting& each : settings) {
    const std::string fallback = (each.flags & OORT_SETTING_REQUIRED) != 0 ? "required"
                                 : each.fallback.type == OORT_MISSING
                                     ? ""
                                     : code(to_json(each.fallback).c_str());
    fmt::print("| `{}` | {} | {} | {}{}{} |\n", each.name,
               each.choices != nullptr ? code(each.choices) : types.at(each.type), fallback,
               cell(each.description), other_names(each.alias),
               (each.flags & OORT_SETTING_PER_MESSAGE) != 0 ? ". May be a template" : "");
  }
}

void print_all_settings(plugin::Registry& registry) {
  fmt::print(
      "# Settings\n\nWritten by `oort reference settings` from the declarations of the host and "
      "its plugins.\n\n"
      "Names match in any case. A duration is milliseconds, or text such as `1m30s`.\n");
  print_settings("basic", "In the configuration", declared_settings<config::Basic>());
  print_settings("store", "In the configuration", declared_settings<config::Store>());
  print_settings("Streams and tables",
                 "In `WITH`, in capitals with underscores, or as a graph source's props",
                 declared_settings<graph::Stream>());
  print_settings("Rule options",
                 "Under a rule's `options`, or for all rules under `rule` in the configuration",
                 declared_settings<graph::Rule>());
  print_settings("Every sink", "Beside the sink's own settings",
                 declared_settings<engine::CommonSettings>());
  print_settings("The cache", "On a sink, or for all sinks under `sink` in the configuration",
                 declared_settings<cache::Settings>());
  for_each_component(
      registry, [](const std::string& /*plugin*/, host::Role role, const host::Component& each) {
        if (role != host::Role::function)
          print_settings(fmt::format("{} ({})", each->name, name_of(role)), each->description,
                         each.settings());
      });
}

}  // namespace

int print_reference(const std::string& page, const std::filesystem::path& config) {
  Installation installation(config);
  page == "functions" ? print_functions(installation.registry)
                      : print_all_settings(installation.registry);
  return EXIT_SUCCESS;
}

}  // namespace oort::cli
