// etc/oort.yaml.
#pragma once

#include <filesystem>
#include <map>

#include "base/document.hpp"
#include "oort/settings.hpp"

namespace oort::config {

struct Basic {
  struct Config {
    std::string log_level = "info";
    std::string timezone = "Local";
    int64_t max_message_bytes = int64_t{16} << 20U;
    std::string default_format = "json";
    std::vector<std::string> plugin_folders;
  };
  static constexpr auto settings = oort::settings(
      optional("logLevel", &Config::log_level, "The least that is logged")
          .one_of("debug|info|warn|error"),
      optional("timezone", &Config::timezone,
               "The zone of windows and of times as text, such as Europe/Oslo"),
      optional("maxMessageBytes", &Config::max_message_bytes, "A larger message is a bad message")
          .between(1024, int64_t{1} << 30U),
      optional("defaultFormat", &Config::default_format,
               "The codec of streams and sinks that name none"),
      optional("pluginFolders", &Config::plugin_folders,
               "Searched before the folder of the bundled plugins"));
};

struct Store {
  struct Config {
    std::string type = "sqlite";
    std::string path = "oort-data";
    std::optional<int64_t> free_floor;
  };
  static constexpr auto settings =
      oort::settings(optional("type", &Config::type, "There is one kind of store").one_of("sqlite"),
                     optional("path", &Config::path, "The data folder, unless --data names one"),
                     optional("minFreeBytes", &Config::free_floor,
                              "Backlogs stop growing at this much free space: by default 128 MiB, "
                              "or 5% if that is less"));
};

struct Configuration {
  /// Throws an Error that names the setting. An unknown key is logged, with the nearest name.
  explicit Configuration(const Properties& document = {});

  /// Takes {type: {confKey: settings}}. Each confKey lies over one that it has already.
  void add_source_settings(const Value& document);

  /// A source's settings: `default`, then its confKey, then the stream's options, then EXTRA.
  [[nodiscard]] Properties source_properties(const std::string& type, const std::string& conf_key,
                                             const std::string& extra,
                                             const Properties& options) const;

  Basic::Config basic;
  Store::Config store;
  Properties rule_defaults;
  Properties sink_defaults;
  Properties props;

 private:
  std::map<std::string, std::map<std::string, Properties>> sources_;  // In lower case.
};

/// From an object, or from JSON text of one, as eKuiper's exports have it.
Properties embedded_object(const Value& value);

}  // namespace oort::config
