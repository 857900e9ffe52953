#pragma once

#include "cache/owners.hpp"
#include "engine/formatter.hpp"
#include "engine/services.hpp"
#include "graph/plan.hpp"

namespace oort::engine {

/// A running sink: one plugin instance behind its outbox.
class Sink final : public LinkContext, private cache::Destination {
 public:
  /// `cache_defaults` lie under the sink's own settings. Throws if any are refused.
  Sink(Services& services, const std::string& rule, const graph::Plan::Outlet& outlet,
       const Properties& cache_defaults);

  [[nodiscard]] const cache::Owner& owner() const { return owner_; }

  /// Before anything else is asked of it.
  void open(cache::StoredOutbox stored);
  [[nodiscard]] cache::Outbox& outbox() { return *outbox_; }

 private:
  static const oort_sink_host table;

  [[nodiscard]] const void* find_service(std::string_view name) const override;
  [[nodiscard]] Value find_property(std::string_view name) const override;
  void on_up() override { outbox_->link_up(); }
  void on_down(oort_status status, std::string_view reason) override;
  void connect() override { calls_.connect(sink_.self()); }
  void disconnect() override;
  [[nodiscard]] uint32_t window() const override { return calls_.window(sink_.self()); }
  void send(const oort_shipment& shipment) override { calls_.send(sink_.self(), &shipment); }
  [[nodiscard]] bool is_blocked() const override {
    return is_offloading() || (calls_.flags(sink_.self()) & OORT_SINK_PATIENT) != 0;
  }

  Services& services_;
  cache::Settings::Config cache_settings_;
  host::Instance sink_;
  const oort_sink& calls_;
  Formatter formatter_;
  cache::Owner owner_;
  std::optional<cache::Outbox> outbox_;
};

}  // namespace oort::engine
