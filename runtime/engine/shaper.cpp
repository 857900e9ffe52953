#include "engine/shaper.hpp"

#include "base/fail.hpp"

namespace oort::engine {

Shaper::Shaper(const CommonSettings::Config& settings, bool needs_rows,
               const host::Surroundings& surroundings)
    : settings_(settings),
      reshapes_(!settings.data_field.empty() || !settings.fields.empty() ||
                !settings.exclude_fields.empty()),
      parses_(reshapes_ || needs_rows || !settings.schema_id.empty()) {
  if (!settings.fields.empty() && !settings.exclude_fields.empty())
    fail("give fields or excludeFields, not both");
  // Sending in the clear what the user wanted hidden would be worse than refusing.
  if (!settings.encryption.empty()) fail("encryption of payloads is not supported; use TLS");
  if (settings.data_template.empty()) return;
  within("dataTemplate", [&] { template_.emplace(settings.data_template, surroundings); });
}

Value Shaper::apply(Value item, Arena arena) const {
  if (template_) {
    item = template_->render(item, arena);
    if (item.is_error() || !parses_) return item;
    try {
      item = arena.clone(*parse_json(item.text()));
    } catch (const Error& error) {
      return arena.error(error.within("what dataTemplate gave").what());
    }
  }
  if (!settings_.data_field.empty()) {
    item = (item.is_array() && item.size > 0 ? item.items()[0] : item).find(settings_.data_field);
    if (!item.is_object() && !item.is_array()) {
      return arena.error(fmt::format("the dataField {} must be an object or a list, not {}",
                                     settings_.data_field, item.type_name()));
    }
  }
  return settings_.fields.empty() && settings_.exclude_fields.empty() ? item
                                                                      : select_fields(item, arena);
}

Value Shaper::select_fields(const Value& item, Arena arena) const {
  if (item.is_array()) {
    const auto rows = arena.copy(item.items());
    for (Value& row : rows) row = select_fields(row, arena);
    return Value::array(rows);
  }
  if (!item.is_object()) return item;
  if (settings_.fields.empty()) {
    const auto members = arena.copy(item.members());
    const auto removed = std::ranges::remove_if(members, [&](const Member& member) {
      return std::ranges::count(settings_.exclude_fields, member.name()) > 0;
    });
    return Value::object(members.first(members.size() - removed.size()));
  }
  const auto members = arena.allocate<Member>(settings_.fields.size());
  std::ranges::transform(settings_.fields, members.begin(), [&](const std::string& name) {
    const Value value = item.find(name);
    return Member(name, value.is_missing() ? Value::null() : value);
  });
  return Value::object(members);
}

}  // namespace oort::engine
