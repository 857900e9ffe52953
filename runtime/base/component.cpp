#include "base/component.hpp"

#include <array>

#include "base/log.hpp"
#include "base/settings.hpp"
#include "oort/abi/calendar.h"
#include "oort/abi/state.h"

namespace oort::host {
namespace {

const TimeZone& zone_of(const oort_host* host) { return Context::of(host).surroundings().zone; }

constexpr oort_calendar calendar{
    .localise = [](const oort_host* host, int64_t microseconds, oort_string zone) -> oort_value {
      try {
        return (zone.size == 0 ? zone_of(host) : TimeZone(view(zone))).localise(microseconds);
      } catch (const Error&) {
        return Value::null();
      }
    },
    .parse = [](const oort_host* host, oort_string text, oort_string pattern) -> oort_value {
      return zone_of(host).to_time(Value::string(view(text)), view(pattern));
    },
    .format = [](const oort_host* host, const oort_value* time, oort_string pattern,
                 oort_arena* arena) -> oort_value {
      return zone_of(host).format(*time, view(pattern), Arena(arena));
    }};

}  // namespace

std::string_view name_of(Role role) {
  constexpr std::array names{"source", "sink", "codec", "function", "operator"};
  return names.at(static_cast<size_t>(role));
}

const void* Component::find_table(std::string_view name) const {
  for (const oort_interface& each : std::span(declared_->interfaces, declared_->interface_count)) {
    if (each.name == name) return each.table;
  }
  return nullptr;
}

Component Components::require(Role role, std::string_view name) {
  if (auto found = find(role, name)) return *std::move(found);
  throw Error(explain_absence(role, name));
}

Context::Context(const Surroundings& surroundings, std::string label)
    : oort_host{.service = [](const oort_host* host,
                              const char* name) { return of(host).find_service(name); },
                .log =
                    [](const oort_host* host, oort_log_level level, oort_string text) {
                      log::write(level, fmt::format("{}: {}", of(host).label_, view(text)));
                    },
                .property = [](const oort_host* host, const char* name) -> oort_value {
                  return of(host).find_property(name);
                }},
      surroundings_(surroundings),
      label_(std::move(label)) {}

Context& Context::with_properties(Texts properties) {
  properties_ = std::move(properties);
  return *this;
}

const void* Context::find_service(std::string_view name) const {
  return name == OORT_CALENDAR_1 ? &calendar : nullptr;
}

Value Context::find_property(std::string_view name) const {
  if (name == "maxMessageBytes") return Value::integer(surroundings_.max_message_bytes);
  if (name == "endsWithInput") return Value::boolean(surroundings_.ends_with_input);
  if (name == "dataFolder" && !surroundings_.data_folder.empty())
    return Value::string(surroundings_.data_folder);
  if (name == "node" && !surroundings_.node.empty()) return Value::string(surroundings_.node);
  const auto found = properties_.find(name);
  return found != properties_.end() && !found->second.empty() ? Value::string(found->second)
                                                              : Value();
}

Instance::Instance(Component component, const Context& context, const Properties& properties)
    : component_(std::move(component)),
      settings_(check_settings(component_.settings(), properties)) {
  checked([&](oort_error* error) {
    return component_->create(&context, settings_->as.items, &self_, error);
  });
}

bool Instance::has_state() const { return component_.table<oort_state>(OORT_STATE_1) != nullptr; }

void Instance::save(Packer& out) const {
  if (const auto* state = component_.table<oort_state>(OORT_STATE_1)) {
    OwnedArena scratch;
    out.count(state->version);
    out.text(view(state->save(self_, scratch.get().abi())));
  }
}

void Instance::restore(Unpacker& in) {
  if (const auto* state = component_.table<oort_state>(OORT_STATE_1)) {
    const auto version = static_cast<uint32_t>(in.count());
    const std::string_view bytes = in.text();
    checked([&](oort_error* error) { return state->restore(self_, version, lend(bytes), error); });
  }
}

}  // namespace oort::host
