#pragma once

#include "base/component.hpp"
#include "oort/settings.hpp"
#include "template/template.hpp"

namespace oort::engine {

/// The settings that every sink has.
struct CommonSettings {
  struct Config {
    std::string id;
    bool send_single = false;
    bool omit_if_empty = false;
    std::string format;
    std::string schema_id;
    std::string data_template;
    std::string data_field;
    std::vector<std::string> fields;
    std::vector<std::string> exclude_fields;
    int64_t batch_size = 0;
    std::chrono::milliseconds linger{0};
    std::string compression;
    std::string encryption;
  };
  static constexpr auto settings = oort::settings(
      optional("id", &Config::id,
               "Names the sink, so that its backlog follows it through any edit"),
      optional("sendSingle", &Config::send_single,
               "A message for each row, and not an array for each result"),
      optional("omitIfEmpty", &Config::omit_if_empty, "Skip results and rows that are empty"),
      optional("format", &Config::format, "The codec"),
      optional("schemaId", &Config::schema_id, "The codec's schema, if it needs one"),
      optional("dataTemplate", &Config::data_template, "A template that gives the message"),
      optional("dataField", &Config::data_field, "Send this field's value in place of the row")
          .also("tableDataField"),
      optional("fields", &Config::fields, "Keep these fields alone"),
      optional("excludeFields", &Config::exclude_fields, "Remove these fields"),
      optional("batchSize", &Config::batch_size, "Send this many results as one message"),
      optional("lingerInterval", &Config::linger, "Send a batch once its first result is this old"),
      optional("compression", &Config::compression,
               "Compress each payload: zlib, gzip, flate or zstd"),
      optional("encryption", &Config::encryption, "Not supported, and so refused"));
};

/// Applies dataTemplate, dataField and fields, in that order, to a row or an array of rows.
class Shaper {
 public:
  Shaper(const CommonSettings::Config& settings, bool needs_rows,
         const host::Surroundings& surroundings);

  [[nodiscard]] bool changes_nothing() const { return !template_ && !reshapes_; }
  /// Whether `apply` gives text that is to be sent as it is.
  [[nodiscard]] bool gives_text() const { return template_ && !parses_; }

  /// It may give an ERROR.
  [[nodiscard]] Value apply(Value item, Arena arena) const;

 private:
  [[nodiscard]] Value select_fields(const Value& item, Arena arena) const;

  const CommonSettings::Config& settings_;
  std::optional<templates::Template> template_;
  bool reshapes_;
  bool parses_;
};

}  // namespace oort::engine
