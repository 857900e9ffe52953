#include "config/configuration.hpp"

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "cache/settings.hpp"
#include "graph/rule.hpp"

namespace oort::config {
namespace {

/// Checks a section against T's settings.
template <class T>
Properties section(const Properties& document, const std::string& name) {
  return within(name, [&] {
    Properties found(document.find(name));
    std::vector<std::string> known;
    add_setting_names(declared_settings<T>(), known);
    warn_of_unknown_keys("configuration: " + name, found, known);
    configure<T>(found);
    return found;
  });
}

}  // namespace

Properties embedded_object(const Value& value) {
  return value.is_string() ? Properties(*parse_json(value.text())) : Properties(value);
}

Configuration::Configuration(const Properties& document)
    : basic(configure<Basic>(section<Basic>(document, "basic"))),
      store(configure<Store>(section<Store>(document, "store"))),
      rule_defaults(section<graph::Rule>(document, "rule")),
      sink_defaults(section<cache::Settings>(document, "sink")),
      props(within("props", [&] { return Properties(document.find("props")); })) {
  static const std::vector<std::string> sections{"basic", "store", "rule",
                                                 "sink",  "props", "sourceConfig"};
  warn_of_unknown_keys("configuration", document, sections);
  add_source_settings(document.find("sourceConfig"));
}

void Configuration::add_source_settings(const Value& document) {
  within("sourceConfig", [&] {
    const Properties types(document);
    for (const Member& type : types.object().members()) {
      const Properties keys = within(type.name(), [&] { return embedded_object(type.value); });
      for (const Member& key : keys.object().members()) {
        Properties& known = sources_[lower_case(type.name())][lower_case(key.name())];
        known = within(fmt::format("{}.{}", type.name(), key.name()), [&] {
                  return Properties(key.value);
                }).over(known);
      }
    }
  });
}

Properties Configuration::source_properties(const std::string& type, const std::string& conf_key,
                                            const std::string& extra,
                                            const Properties& options) const {
  const auto found = sources_.find(lower_case(type));
  auto keys = found != sources_.end() ? found->second : std::map<std::string, Properties>();
  Properties result = keys["default"];
  if (!conf_key.empty()) {
    // Going on with the defaults would read from somewhere that the user did not mean.
    if (!keys.contains(lower_case(conf_key))) {
      std::vector<std::string> names;
      for (const auto& [name, properties] : keys) names.push_back(name);
      fail("sourceConfig has no {} under {}{}", conf_key, type, suggestion(conf_key, names));
    }
    result = keys[lower_case(conf_key)].over(result);
  }
  result = options.over(result);
  return extra.empty()
             ? result
             : within("EXTRA", [&] { return Properties(*parse_json(extra)); }).over(result);
}

}  // namespace oort::config
