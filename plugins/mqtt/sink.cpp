#include "sink.hpp"

#include <fmt/format.h>

namespace mqtt {

Sink::Sink(const Config& config, oort::SinkHost host)
    : broker_(config.server, config, {Version::v3_1_1}, host),
      client_id_(config.client_id),
      exactly_once_(config.qos == 2),
      key_(fmt::format("{:?} {} {}", config.server, exactly_once_, summarise(config))),
      outlet_(config, {oort::setting_index<Sink>("topic"), oort::setting_index<Sink>("properties")},
              host) {
  if (!config.properties->is_null() && broker_.versions.front() != Version::v5) {
    host.log(OORT_LOG_WARNING, "properties are not sent unless protocolVersion is 5");
  }
}

void Sink::connect() {
  publisher_ = outlet_.host().share<Publisher>(
      key_, Publisher::Settings{broker_, client_id_, key_, exactly_once_});
  publisher_->join(outlet_);
}

void Sink::disconnect() {
  if (publisher_) publisher_->leave(outlet_);
  publisher_.reset();
}

void Sink::send(const oort::Shipment& shipment) { publisher_->send(outlet_, shipment); }

}  // namespace mqtt
