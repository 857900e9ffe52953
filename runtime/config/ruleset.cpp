#include "config/ruleset.hpp"

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "oort/text.hpp"
#include "sql/parser.hpp"

namespace oort::config {
namespace {

/// Calls `visit(name, entry)`. The name is empty in a list.
template <class Visit>
void for_each_entry(const Properties& document, std::string_view section, Visit visit) {
  const Value entries = document.find(section);
  if (entries.is_object()) {
    for (const Member& entry : entries.members()) {
      within(fmt::format("{}: {}", section, entry.name()),
             [&] { visit(entry.name(), entry.content()); });
    }
  } else if (entries.is_array()) {
    for (size_t index = 0; index < entries.size; ++index) {
      within(fmt::format("{}: entry {}", section, index + 1),
             [&] { visit("", entries.items()[index]); });
    }
  } else if (!entries.is_missing()) {
    fail("{} must be a list, not {}", section, entries.type_name());
  }
}

}  // namespace

Ruleset::Ruleset(const Properties& document, Configuration& configuration) {
  static const std::vector<std::string> sections{"streams", "tables", "rules", "sourceConfig"};
  warn_of_unknown_keys("ruleset", document, sections);
  configuration.add_source_settings(document.find("sourceConfig"));
  for (const std::string_view section : {"streams", "tables"}) {
    for_each_entry(document, section, [&](std::string_view /*name*/, const Value& entry) {
      const std::string statement =
          entry.is_string() ? std::string(entry.text()) : Properties(entry).text("sql");
      if (statement.empty())
        fail("expected a CREATE statement; in YAML, quote one that holds \": \"");
      streams.add(graph::Stream(sql::parse_create(statement)));
    });
  }
  for_each_entry(document, "rules", [&](std::string_view name, const Value& entry) {
    const Properties rule = embedded_object(entry);
    if (rule.find("id").type == OORT_FLOAT) fail("put its id in quotes");
    OwnedArena scratch;
    const std::string_view id = to_text(rule.find("id"), scratch).value_or(name);
    if (id.empty()) fail("it needs an id");
    rules.push_back(rule.with("id", Value::string(id)));
  });
  if (rules.empty()) fail("there are no rules");
}

}  // namespace oort::config
