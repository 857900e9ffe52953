#pragma once

#include <map>
#include <string>

#include "base/document.hpp"
#include "oort/settings.hpp"
#include "sql/syntax.hpp"

namespace oort::graph {

/// A stream or a table.
struct Stream {
  struct Config {
    std::string type;
    std::string format;
    std::string conf_key;
    std::string extra;
    std::string timestamp;
    std::string timestamp_format;
    std::string key;
    std::string kind = "scan";
    std::optional<int64_t> retain_size;
    bool strict = false;
    bool shared = false;
  };
  static constexpr auto settings = oort::settings(
      optional("type", &Config::type, "The source: mqtt, or file for a table, unless given"),
      optional("format", &Config::format, "The codec"),
      optional("confKey", &Config::conf_key, "The source's settings, by name"),
      optional("extra", &Config::extra, "A JSON object of settings that lie over those"),
      optional("timestamp", &Config::timestamp, "The field that holds event time"),
      optional("timestampFormat", &Config::timestamp_format, "The pattern of times that are text"),
      optional("key", &Config::key, "The column by which a lookup table's rows replace each other"),
      optional("kind", &Config::kind, "Of a table").one_of("scan|lookup"),
      optional("retainSize", &Config::retain_size, "How many rows a scan table keeps"),
      optional("strictValidation", &Config::strict, "Refuse rows that lack a column"),
      optional("shared", &Config::shared, "One source for all rules, even if it is not live"));

  /// From a graph node's props, or the like. Throws if one is wrong.
  Stream(std::string stream_name, const Properties& given, bool table = false);
  explicit Stream(const sql::CreateStream& statement);

  /// The options, and for a stream with a schema its `declaredColumns`.
  [[nodiscard]] Properties options_for_plugins() const;

  std::string name;
  bool is_table;
  Properties options;  // As given.
  Config config;
  std::vector<sql::ColumnDefinition> columns;
  bool is_inline = false;  // It belongs to one graph rule.
};

class Streams {
 public:
  /// Throws if the name is taken.
  void add(Stream stream);
  /// Throws at `place`, with the nearest name.
  [[nodiscard]] const Stream& require(const std::string& name, const sql::Place& place = {}) const;
  [[nodiscard]] const std::map<std::string, Stream>& all() const { return streams_; }

 private:
  std::map<std::string, Stream> streams_;
};

}  // namespace oort::graph
