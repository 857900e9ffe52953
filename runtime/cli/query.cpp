#include <unistd.h>

#include <csignal>

#include "base/fail.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/foreground.hpp"
#include "cli/installation.hpp"
#include "expr/analysis.hpp"
#include "graph/lower.hpp"
#include "sql/parser.hpp"

namespace oort::cli {
namespace {

constexpr uint64_t most_reports = 100;
constexpr int interrupted_status = 130;

Properties reading(std::string_view file) {
  return Properties()
      .with("type", Value::string("file"))
      .with("path", Value::string(""))
      .with("datasource", Value::string(file));
}

/// What the command line says about the input, as a stream's options.
Properties input_options(const QueryOptions& options) {
  Properties result = options.file.empty() ? Properties() : reading(options.file);
  if (!options.format.empty()) result = result.with("format", Value::string(options.format));
  if (!options.time_field.empty())
    result = result.with("timestamp", Value::string(options.time_field));
  for (const std::string& setting : options.settings) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) fail("--set needs NAME=VALUE, not {}", setting);
    const std::string_view text = std::string_view(setting).substr(equals + 1);
    const bool is_json = text.size() > 1 && (text.starts_with('[') || text.starts_with('{'));
    result = result.with(
        setting.substr(0, equals),
        is_json ? *within(setting, [&] { return parse_json(text); }) : Value::string(text));
  }
  return result;
}

const std::string& input_name(const sql::Select& select) {
  return select.from.subquery ? input_name(*select.from.subquery) : select.from.name;
}

/// The streams that the script creates, with the one in FROM reading the input.
graph::Streams streams_of(const std::vector<sql::Statement>& script, const std::string& input,
                          const Properties& options) {
  graph::Streams streams;
  graph::Stream main(input, options.over(reading("-")));
  for (const sql::Statement& statement : std::span(script).first(script.size() - 1)) {
    const auto* create = std::get_if<sql::CreateStream>(&statement);
    if (create == nullptr) fail("give one SELECT, after any CREATE statements");
    graph::Stream stream(*create);
    if (stream.name != input) {
      if (equals_ignoring_case(stream.name, input))
        fail("the SQL creates {} but reads {}", stream.name, input);
      streams.add(std::move(stream));
      continue;
    }
    main = graph::Stream(input, options.over(stream.options).over(reading("-")));
    main.columns = stream.columns;
  }
  streams.add(std::move(main));
  return streams;
}

/// What a table's SQL would do differently.
void warn_of_stream_ways(const sql::Select& select, host::Components& components) {
  if (select.window || !select.joins.empty()) return;
  if (select.limit)
    log::print(
        "oort: warning: LIMIT counts the results of each row; for the first rows, pipe to head");
  const auto aggregates = [&](const sql::SelectItem& item) {
    return expr::find_aggregate(*item.expression, components) != nullptr;
  };
  if (std::ranges::any_of(select.items, aggregates)) {
    log::print(
        "oort: warning: without a window, an aggregate covers one row; for all, add GROUP BY "
        "COUNTWINDOW(1000000000)");
  }
}

}  // namespace

int query(const QueryOptions& options) {
  Installation installation(options.config, OORT_LOG_WARNING);
  std::signal(SIGPIPE, SIG_DFL);  // As any filter in a pipeline, it ends quietly with its reader.
  const std::vector<sql::Statement> script = sql::parse_script(options.sql);
  const auto* select = std::get_if<sql::Select>(&script.back());
  if (select == nullptr) fail("the last statement must be a SELECT");
  warn_of_stream_ways(*select, installation.registry);
  const Properties input = input_options(options);
  const graph::Streams streams = streams_of(script, input_name(*select), input);

  graph::Rule rule("query", input.over(installation.configuration.rule_defaults));
  rule.options.event_time = !streams.require(input_name(*select)).config.timestamp.empty();
  rule.graph = graph::lower(*select, streams, rule.options.event_time, installation.registry);
  const Properties output = Properties()
                                .with("path", Value::string("-"))
                                .with("format", Value::string("json"))
                                .with("sendSingle", Value::boolean(true));
  rule.graph.nodes.push_back(
      {"output", graph::SinkNode{"file", output}, {{rule.graph.nodes.size() - 1}}});
  const std::string explanation = describe(rule.graph);

  // Neither the limits of a cache nor the defaults of other files apply to a query.
  config::Configuration plain;
  engine::Loop loop;
  uint64_t bad = 0;
  engine::Engine engine(
      loop, installation.surroundings, plain, nullptr,
      [&](const std::string& /*rule*/, const std::string& place, const std::string& reason) {
        if (++bad <= most_reports)
          log::print(printable(place + (place.empty() ? "" : ": ") + reason));
      });
  engine.add(std::move(rule));
  if (select->explain) {
    fmt::print("{}", explanation);
    return EXIT_SUCCESS;
  }
  run_in_foreground(loop, engine, isatty(STDOUT_FILENO) == 0);

  const engine::RunningRule& ran = *engine.rules()[0];
  if (bad > 0)
    fmt::print(stderr, "oort: {} bad {} skipped\n", bad,
               bad == 1 ? "message or row was" : "messages or rows were");
  if (ran.late_rows() > 0) {
    fmt::print(
        stderr,
        "oort: {} rows were out of order and skipped; allow for more with --set lateTolerance=1h\n",
        ran.late_rows());
  }
  const bool is_clean =
      bad == 0 && ran.late_rows() == 0 && ran.sinks()[0]->outbox().counters().rejected == 0;
  if (!engine.succeeded()) return EXIT_FAILURE;
  if (engine.was_stopped()) return interrupted_status;
  return report_absent_fields(engine) && is_clean ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace oort::cli
