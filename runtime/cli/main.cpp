#include <fmt/core.h>
#include <malloc.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>

#include "cli/commands.hpp"
#include "plugin/probe.hpp"

namespace oort::cli {
namespace {

constexpr int usage_status = 2;

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "oort " OORT_VERSION);
    app_.require_subcommand(1);
    add_query();
    add_run();
    add_cache();
    add_plugin();
  }

  int execute(int count, char** arguments) {
    try {
      app_.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
      if (count == 1) fmt::print(stderr, "{}", app_.help());
      return count > 1 && app_.exit(error) == 0 ? EXIT_SUCCESS : usage_status;
    }
    return status_;
  }

 private:
  static void add_config(CLI::App* command, std::filesystem::path& file) {
    command->add_option("--config", file, "The configuration, in place of etc/oort.yaml")
        ->type_name("FILE");
  }

  void add_query() {
    CLI::App* command =
        app_.add_subcommand("query", "Run one query on a file, and print a JSON object a line");
    command->add_option("SQL", query_.sql, "A SELECT, perhaps after CREATE statements")->required();
    command->add_option("FILE", query_.file,
                        "The stream in FROM, as JSON or CSV; or else standard input");
    command->add_option("--time", query_.time_field, "Work in event time, from this field")
        ->type_name("FIELD");
    command->add_option("--format", query_.format, "The input's codec, if it is not plain to see")
        ->type_name("NAME");
    command
        ->add_option("--set", query_.settings,
                     "A setting of the file source, its codec or the rule")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    add_config(command, query_.config);
    command->callback([this] { status_ = query(query_); });
  }

  void add_run() {
    CLI::App* command =
        app_.add_subcommand("run", "Run a file of rules until the input ends and all is delivered");
    command->add_option("RULESET", run_.ruleset, "Streams and rules, in YAML or JSON")->required();
    command->add_option("--data", run_.data, "Where backlogs and state are kept")->type_name("DIR");
    command->add_flag("--afresh", run_.afresh,
                      "Read files from their start, and without saved state");
    add_config(command, run_.config);
    command->callback([this] { status_ = run(run_); });
  }

  CLI::App* add_cache_verb(CLI::App* cache, const std::string& verb,
                           const std::string& description) {
    CLI::App* command = cache->add_subcommand(verb, description);
    command->add_option("RULE", cache_.rule, "The rule; all of them if it is left out");
    command->add_option("SINK", cache_.sink,
                        "Its sink, as `list` names it; all of them if it is left out");
    command->add_option("--data", cache_.data, "The data folder")->type_name("DIR");
    add_config(command, cache_.config);
    command->callback([this, verb] {
      cache_.verb = verb;
      status_ = manage_cache(cache_);
    });
    return command;
  }

  void add_cache() {
    CLI::App* cache = app_.add_subcommand("cache", "Look at and manage backlogs and dead letters");
    cache->require_subcommand(1);
    add_cache_verb(cache, "list", "Show each sink's backlog and counters")
        ->add_flag("--json", cache_.json, "For scripts");
    CLI::App* show =
        add_cache_verb(cache, "show", "Print the first entries, with their ids and times");
    CLI::App* save = add_cache_verb(cache, "export", "Print the rows, a JSON object a line");
    CLI::App* skip = add_cache_verb(cache, "skip", "Make a backlog's first result a dead letter");
    CLI::App* replay = add_cache_verb(cache, "replay", "Move dead letters back to the backlog");
    CLI::App* purge = add_cache_verb(cache, "purge", "Delete a backlog, or dead letters");
    for (CLI::App* command : {show, save, purge})
      command->add_flag("--dead", cache_.dead_letters, "The dead letters, not the backlog");
    for (CLI::App* command : {show, save, skip, replay})
      command->add_option("-n,--count", cache_.count, "How many results");
    replay
        ->add_option("--to", cache_.target,
                     "Another sink of the rule, for letters whose own is gone")
        ->type_name("SINK");
    purge->add_flag("--all", cache_.all, "Of every rule");
  }

  void add_plugin() {
    CLI::App* list = app_.add_subcommand("plugin", "Look at plugins")
                         ->require_subcommand(1)
                         ->add_subcommand("list", "Show each plugin and what it offers");
    list->add_flag("--json", json_, "For scripts, with each function's example");
    add_config(list, config_);
    list->callback([this] { status_ = list_plugins(config_, json_); });

    CLI::App* reference = app_.add_subcommand(
        "reference", "Print the reference of the installed functions or settings");
    reference->add_option("PAGE", page_)
        ->required()
        ->check(CLI::IsMember({"functions", "settings"}));
    add_config(reference, config_);
    reference->callback([this] { status_ = print_reference(page_, config_); });
  }

  CLI::App app_{"Oort runs rules on streams of device data, and gets the results delivered.",
                "oort"};
  QueryOptions query_;
  RunOptions run_;
  CacheOptions cache_;
  std::filesystem::path config_;
  std::string page_;
  bool json_ = false;
  int status_ = EXIT_SUCCESS;
};

void prepare_process() {
  // A closed pipe or a full quota is an error for whoever wrote, not the end of the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Each batch frees what the next one needs. Handing that back to the kernel in between would cost
  // a page fault for every 4 KB.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
}

}  // namespace
}  // namespace oort::cli

int main(int count, char** arguments) {
  if (count == 3 && arguments[1] == oort::plugin::probe_option)
    return oort::plugin::answer_probe(arguments[2]);
  oort::cli::prepare_process();
  try {
    return oort::cli::CommandLine().execute(count, arguments);
  } catch (const std::exception& error) {
    fmt::print(stderr, "oort: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
