#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/installation.hpp"
#include "cli/table.hpp"
#include "expr/intrinsics.hpp"

namespace oort::cli {
namespace {

Value text_or_null(const char* text) {
  return text != nullptr ? Value::string(text) : Value::null();
}

Value describe_function(std::string_view name, const oort_signature& signature, bool aggregates,
                        Arena arena) {
  return arena.object(
      {{"kind", Value::string(aggregates ? "aggregate" : "function")},
       {"name", arena.string(name)},
       {"example", text_or_null(signature.example)},
       {"input", text_or_null(signature.input)},
       {"result", text_or_null(signature.result)},
       {"yieldsColumns", Value::boolean((signature.flags & OORT_FUNCTION_YIELDS_COLUMNS) != 0)}});
}

Value describe_offer(plugin::Registry& registry, const plugin::Offer& offer, Arena arena) {
  if (offer.role != host::Role::function) {
    return arena.object(
        {{"kind", Value::string(name_of(offer.role))}, {"name", arena.string(offer.name)}});
  }
  const host::Component function = registry.require(offer.role, offer.name);
  return describe_function(offer.name, expr::signature_of(function), expr::is_aggregate(function),
                           arena);
}

void print_json(plugin::Registry& registry) {
  OwnedArena memory;
  const Arena arena = memory;
  std::vector<Value> offers;
  std::vector<Value> plugins;
  const auto add = [&](std::string_view name, std::string_view version, const Value& file) {
    plugins.push_back(arena.object({{"name", arena.string(name)},
                                    {"version", arena.string(version)},
                                    {"file", file},
                                    {"offers", arena.array(std::exchange(offers, {}))}}));
  };
  for (const expr::Intrinsic& each : expr::intrinsics())
    offers.push_back(describe_function(each.name, each.signature, false, arena));
  add("host", OORT_VERSION, Value::null());
  for (const auto& plugin : registry.plugins()) {
    for (const plugin::Offer& offer : plugin.manifest.offers)
      offers.push_back(describe_offer(registry, offer, arena));
    add(plugin.manifest.name, plugin.manifest.version, arena.string(plugin.file.string()));
  }
  fmt::print("{}\n", to_json(Value::array(plugins)));
}

std::string summarise(const plugin::Manifest& manifest) {
  std::string text;
  size_t functions = 0;
  for (const plugin::Offer& offer : manifest.offers) {
    functions += offer.role == host::Role::function ? 1 : 0;
    if (offer.role != host::Role::function)
      text += fmt::format(", {} {}", name_of(offer.role), offer.name);
  }
  if (functions > 0) text += fmt::format(", {} function{}", functions, functions == 1 ? "" : "s");
  return text.erase(0, 2);
}

}  // namespace

int list_plugins(const std::filesystem::path& config, bool json) {
  Installation installation(config);
  Table table{{"PLUGIN", "VERSION", "OFFERS"}};
  for (const auto& plugin : installation.registry.plugins()) {
    table.push_back({plugin.manifest.name, plugin.manifest.version, summarise(plugin.manifest)});
  }
  json ? print_json(installation.registry) : print_table(table);
  return EXIT_SUCCESS;
}

}  // namespace oort::cli
