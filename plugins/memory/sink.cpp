#include "sink.hpp"

#include "source.hpp"

namespace memory {
namespace {

using namespace std::chrono_literals;
using oort::Value;

std::span<const Value> rows_of(const oort::Message& message) {
  const auto& data = static_cast<const Value&>(message.data);
  return data.is_array() ? data.items() : std::span(&data, 1);
}

bool is_ready(const Source* source) { return source->state() == Source::State::ready; }

}  // namespace

Sink::Sink(Config config, oort::SinkHost host)
    : topic_(std::move(config.topic)),
      topics_(topic_),
      kinds_(std::move(config.kind_field), std::move(config.key_field)),
      host_(host),
      exchange_(Exchange::of(host)),
      forward_(host, [this](uint32_t) { forward(); }) {
  exchange_->sinks.push_back(this);
}

Sink::~Sink() { leave(); }

void Sink::connect() {
  answer_ = std::make_shared<Receipt::Answer>(std::bind_front(&Sink::answer, this));
  host_.up();
}

void Sink::disconnect() {
  answer_.reset();
  waiting_.clear();
  in_flight_ = 0;
  if (host_.property("finished").is_true()) leave();
}

void Sink::send(const oort::Shipment& shipment) {
  waiting_.push_back(shipment);
  wake();
}

void Sink::wake() {
  if (!waiting_.empty()) forward_.schedule();
}

void Sink::forward() {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const Source* obstacle = forward(waiting_.front());
    for (Source* source : exchange_->sources) source->flush();
    if (obstacle != nullptr) return wait_for(*obstacle);
  }
}

const Source* Sink::forward(oort::Shipment& shipment) {
  std::shared_ptr<Receipt> receipt;
  std::optional<std::string_view> topic;
  for (auto& rest = shipment.messages; !rest.empty(); rest = rest.subspan(1), ++shipment.ticket) {
    const oort::Message& message = rest.front();
    if (!accept(message, shipment.ticket)) {
      receipt.reset();
      continue;
    }
    if (topic != topic_of(message)) find_subscribers(topic.emplace(topic_of(message)));
    const auto obstacle = std::ranges::find_if_not(subscribers_, &is_ready);
    if (obstacle != subscribers_.end()) return *obstacle;
    if (!receipt) receipt = std::make_shared<Receipt>(answer_, shipment.ticket);
    receipt->add_message();
    ++in_flight_;
    publish(message, receipt);
  }
  return nullptr;
}

bool Sink::accept(const oort::Message& message, uint64_t ticket) {
  try {
    for (const Value& row : rows_of(message)) std::ignore = kinds_.of(row);
    return true;
  } catch (const oort::Error& fault) {
    host_.answer(ticket, 1, oort::Delivery::rejected(fault.what()));
    return false;
  }
}

void Sink::find_subscribers(std::string_view topic) {
  subscribers_.clear();
  std::ranges::copy_if(exchange_->sources, std::back_inserter(subscribers_),
                       [&](const Source* source) { return source->subscribes_to(topic); });
}

void Sink::publish(const oort::Message& message, const std::shared_ptr<Receipt>& receipt) const {
  for (const Value& row : rows_of(message)) {
    const Publication publication{row, topic_of(message), kinds_.of(row)};
    for (Source* source : subscribers_) source->take(publication, receipt);
  }
}

void Sink::wait_for(const Source& source) {
  // Nothing tells a source that it is no longer wanted.
  if (source.state() == Source::State::starting) forward_.schedule(100ms);
  // Giving up sooner would have the rows in flight sent twice.
  if (source.state() == Source::State::disconnected && in_flight_ == 0) {
    host_.answer(waiting_.front().ticket, 1, oort::Delivery::busy(source.absence()));
    waiting_.clear();
  }
}

void Sink::answer(uint64_t ticket, uint64_t count, const oort::Delivery& delivery) {
  host_.answer(ticket, count, delivery);
  in_flight_ -= count;
  if (delivery.outcome != OORT_DELIVERED) waiting_.clear();  // The host will disconnect.
  if (in_flight_ == 0) wake();
}

void Sink::leave() {
  std::erase(exchange_->sinks, this);
  for (Source* source : exchange_->sources) source->on_sink_gone();
}

std::string_view Sink::topic_of(const oort::Message& message) const {
  return message.setting(oort::setting_index<Sink>("topic"), topic_);
}

}  // namespace memory
