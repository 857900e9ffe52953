#include "graph/stream.hpp"

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"

namespace oort::graph {
namespace {

Properties options_of(const sql::CreateStream& statement) {
  Properties options;
  for (const auto& [name, value] : statement.options)
    options = options.with(name, Value::string(value));
  return options;
}

}  // namespace

Stream::Stream(std::string stream_name, const Properties& given, bool table)
    : name(std::move(stream_name)),
      is_table(table),
      options(given),
      config(configure<Stream>(given)) {
  if (config.type.empty()) config.type = is_table ? "file" : "mqtt";
}

Stream::Stream(const sql::CreateStream& statement)
    : Stream(statement.name, options_of(statement), statement.is_table) {
  columns = statement.columns;
}

Properties Stream::options_for_plugins() const {
  std::vector<Value> names;
  for (const sql::ColumnDefinition& column : columns) names.push_back(Value::string(column.name));
  return names.empty() ? options : options.with("declaredColumns", Value::array(names));
}

void Streams::add(Stream stream) {
  const std::string name = stream.name;
  if (!streams_.emplace(name, std::move(stream)).second) fail("{} is defined twice", name);
}

const Stream& Streams::require(const std::string& name, const sql::Place& place) const {
  if (const auto found = streams_.find(name); found != streams_.end()) return found->second;
  std::vector<std::string> names;
  for (const auto& [known, stream] : streams_) names.push_back(known);
  place.fail(fmt::format("there is no stream or table {}{}", name, suggestion(name, names)));
}

}  // namespace oort::graph
