#include <map>

#include "base/log.hpp"
#include "cli/commands.hpp"
#include "cli/foreground.hpp"
#include "cli/installation.hpp"
#include "config/ruleset.hpp"

namespace oort::cli {
namespace {

/// Says whether every rule could be added. Those that could not do not keep the others from
/// running.
bool add_rules(engine::Engine& engine, const config::Ruleset& ruleset, Installation& installation) {
  bool all_added = true;
  for (const Properties& json : ruleset.rules) {
    try {
      engine.add(graph::Rule(json, ruleset.streams, installation.configuration.rule_defaults,
                             installation.registry));
    } catch (const Error& error) {
      fmt::print(stderr, "oort: rule {} cannot run: {}\n", json.text("id"), error.what());
      all_added = false;
    }
  }
  return all_added;
}

void summarise(const engine::RunningRule& rule) {
  if (rule.has_unsaved_state())
    log::error("rule {}: its state could not be saved", rule.definition().id);
  if (rule.bad_rows() > 0)
    log::warning("rule {}: {} bad messages or rows were skipped", rule.definition().id,
                 rule.bad_rows());
  for (const auto& sink : rule.sinks()) {
    const cache::Outbox::Counters counters = sink->outbox().counters();
    std::string text = fmt::format("{}: {} messages delivered", sink->label(), counters.delivered);
    const auto add = [&](uint64_t count, std::string_view what) {
      if (count > 0) text += fmt::format(", {} {}", count, what);
    };
    add(counters.depth - counters.unsaved, "rows kept for the next run");
    add(counters.unsaved, "rows neither delivered nor kept");
    add(counters.dead_letters, "dead letters");
    add(counters.dropped, "rows dropped");
    add(counters.lost, "rows lost to damage");
    log::info("{}", text);
  }
}

}  // namespace

int run(const RunOptions& options) {
  Installation installation(options.config);
  const OwnedValue document = read_document(options.ruleset);
  const config::Ruleset ruleset = within(options.ruleset.string(), [&] {
    return config::Ruleset(Properties(*document), installation.configuration);
  });
  store::DataFolder data(options.data.empty()
                             ? std::filesystem::path(installation.configuration.store.path)
                             : options.data);
  installation.surroundings.node = data.node_id();
  installation.surroundings.data_folder = data.path();

  engine::Loop loop;
  std::map<std::string, Throttle> warnings;
  engine::Engine engine(
      loop, installation.surroundings, installation.configuration, &data,
      [&](const std::string& rule, const std::string& place, const std::string& reason) {
        if (!warnings[rule].allow(loop.now())) return;
        log::warning("rule {}: {}{}{}", rule, place, place.empty() ? "" : ": ", reason);
      });
  if (options.afresh) engine.forget_progress();
  const bool all_added = add_rules(engine, ruleset, installation);
  run_in_foreground(loop, engine, true);
  report_absent_fields(engine);
  for (const auto& rule : engine.rules()) summarise(*rule);
  return all_added && engine.succeeded() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace oort::cli
