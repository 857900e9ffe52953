#include "engine/sink.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "base/settings.hpp"

namespace oort::engine {
namespace {

uint64_t address_of(const host::Instance& sink) {
  std::string address;
  for (size_t index = 0; index < sink.settings().size(); ++index) {
    if ((sink.component().settings()[index].flags & OORT_SETTING_ADDRESS) != 0)
      address += to_json(sink.settings()[index]);
  }
  return XXH3_64bits(address.data(), address.size());
}

}  // namespace

const oort_sink_host Sink::table{.answer = [](const oort_host* host, const oort_answer* answer) {
  of<Sink>(host).outbox_->answer(*answer);
}};

Sink::Sink(Services& services, const std::string& rule, const graph::Plan::Outlet& outlet,
           const Properties& cache_defaults)
    : LinkContext(services.connections, fmt::format("rule {}: sink {}", rule, outlet.name)),
      services_(services),
      cache_settings_(configure<cache::Settings>(outlet.sink.properties.over(cache_defaults))),
      sink_(services.surroundings.components.require(host::Role::sink, outlet.sink.type),
            with_properties({{"instance", rule + "/" + outlet.name}, {"rule", rule}}),
            outlet.sink.properties),
      calls_(*sink_.component().table<oort_sink>(OORT_SINK_1)),
      formatter_(*this, services.loop, sink_, calls_.flags(sink_.self()), outlet.sink.properties,
                 cache_settings_),
      owner_{rule, outlet.name, outlet.sink.named, sink_.component()->name, address_of(sink_)} {
  std::vector<std::string> known;
  add_setting_names(sink_.component().settings(), known);
  add_setting_names(declared_settings<cache::Settings>(), known);
  formatter_.add_setting_names(known);
  warn_of_slips(label(), outlet.sink.properties, known);
}

void Sink::open(cache::StoredOutbox stored) {
  outbox_.emplace(services_.spool, std::move(stored), cache_settings_,
                  static_cast<cache::Destination&>(*this), formatter_, label(),
                  services_.on_change);
}

const void* Sink::find_service(std::string_view name) const {
  return name == OORT_SINK_HOST_1 ? &table : LinkContext::find_service(name);
}

Value Sink::find_property(std::string_view name) const {
  return name == "finished" ? Value::boolean(outbox_ && outbox_->is_finished())
                            : LinkContext::find_property(name);
}

void Sink::on_down(oort_status /*status*/, std::string_view reason) {
  if (!outbox_) return;
  outbox_->link_down(reason);
  services_.on_change();
}

void Sink::disconnect() {
  when_idle([this] {
    calls_.disconnect(sink_.self());
    when_idle([this] { outbox_->link_closed(); });
  });
}

}  // namespace oort::engine
