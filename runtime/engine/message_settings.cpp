#include "engine/message_settings.hpp"

#include "base/fail.hpp"

namespace oort::engine {

MessageSettings::MessageSettings(const host::Instance& sink, const std::string& resend_destination,
                                 const host::Surroundings& surroundings)
    : values_(sink.settings()), declared_(sink.component().settings()) {
  for (size_t setting = 0; setting < values_.size(); ++setting) {
    if ((declared_[setting].flags & OORT_SETTING_PER_MESSAGE) == 0) continue;
    const auto add = [&](const Value& value, std::optional<size_t> member) {
      if (!value.is_string() || !templates::is_template(value.text())) return;
      within(declared_[setting].name, [&] {
        parts_.push_back({setting, member, {value.text(), surroundings}});
      });
    };
    const Value& value = values_[setting];
    add(value, {});
    for (size_t member = 0; value.is_object() && member < value.size; ++member)
      add(value.members()[member].value, member);
    if (!resend_ && !resend_destination.empty())
      resend_.emplace(Part{setting, {}, {resend_destination, surroundings}});
  }
  if (!resend_ && !resend_destination.empty())
    fail("this sink has no topic that resendDestination could replace");
}

Value MessageSettings::render(const Value& item, bool resend, Arena arena) const {
  const auto values = arena.copy(values_);
  Value failure;
  const auto fill = [&](const Part& part) {
    const Value text = part.text.render(item, arena);
    if (text.is_error())
      failure = arena.error(fmt::format("{}: {}", declared_[part.setting].name, text.text()));
    Value& value = values[part.setting];
    if (!part.member) {
      value = text;
      return;
    }
    const auto members = arena.copy(value.members());
    members[*part.member].value = text;
    value = Value::object(members);
  };
  for (const Part& part : parts_) fill(part);
  if (resend && resend_) fill(*resend_);
  return failure.is_error() ? failure : Value::array(values);
}

}  // namespace oort::engine
