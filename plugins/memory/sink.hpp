#pragma once

#include <deque>

#include "exchange.hpp"
#include "receipt.hpp"
#include "row_kind.hpp"
#include "topic.hpp"

namespace memory {

/// Hands rows to the sources that subscribe to their topic.
///
/// Messages go in order, and each goes to all its subscribers at once or else waits. So no source
/// gets a row twice, unless a source or this sink disconnects with that row unanswered.
class Sink {
 public:
  struct Config {
    std::string topic;
    std::string kind_field;
    std::string key_field;
  };
  static constexpr auto settings = oort::settings(
      oort::required("topic", &Config::topic, "Topic to publish to").address().per_message(),
      oort::optional("rowkindField", &Config::kind_field,
                     "The field that tells lookup tables to insert, update, upsert or delete"),
      oort::optional("keyField", &Config::key_field,
                     "With rowkindField, the field that identifies a row"));

  Sink(Config config, oort::SinkHost host);
  ~Sink();

  [[nodiscard]] static uint32_t flags() { return OORT_SINK_TAKES_ROWS | OORT_SINK_PATIENT; }
  /// The sources' room is the limit.
  [[nodiscard]] static uint32_t window() { return std::numeric_limits<uint32_t>::max(); }
  void connect();
  void disconnect();
  void send(const oort::Shipment& shipment);

  // For the sources:

  [[nodiscard]] const TopicRange& topics() const { return topics_; }
  /// Tries the waiting messages again, soon.
  void wake();

 private:
  void forward();
  /// Removes messages from the front of the shipment. Gives the source that holds up the rest.
  const Source* forward(oort::Shipment& shipment);
  /// Whether the message is sound. If not, it is rejected.
  bool accept(const oort::Message& message, uint64_t ticket);
  void find_subscribers(std::string_view topic);
  void publish(const oort::Message& message, const std::shared_ptr<Receipt>& receipt) const;
  void wait_for(const Source& source);
  void answer(uint64_t ticket, uint64_t count, const oort::Delivery& delivery);
  void leave();
  [[nodiscard]] std::string_view topic_of(const oort::Message& message) const;

  std::string topic_;
  TopicRange topics_;
  RowKinds kinds_;
  oort::SinkHost host_;
  oort::Shared<Exchange> exchange_;
  oort::Event forward_;
  std::shared_ptr<const Receipt::Answer> answer_;  // While connected.
  std::deque<oort::Shipment> waiting_;
  uint64_t in_flight_ = 0;            // Messages that are published and not answered.
  std::vector<Source*> subscribers_;  // Of the message at hand.
};

}  // namespace memory
