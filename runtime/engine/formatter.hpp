#pragma once

#include "cache/parcel.hpp"
#include "cache/settings.hpp"
#include "engine/encoder.hpp"
#include "engine/message_settings.hpp"
#include "engine/shaper.hpp"

namespace oort::engine {

/// Makes a sink's messages from its backlog: it cuts the rows into items, shapes each, gathers them
/// into batches, and encodes those.
class Formatter final : public cache::Packager {
 public:
  Formatter(const host::Context& context, const Scheduler& scheduler, const host::Instance& sink,
            uint32_t sink_flags, const Properties& properties,
            const cache::Settings::Config& cache);

  /// Appends the names of the settings that it reads.
  void add_setting_names(std::vector<std::string>& names) const;

  std::optional<Duration> pack(cache::Log& log, const Request& request,
                               std::vector<cache::Parcel>& parcels) override;

 private:
  struct Memory;

  /// Adds a message for each row or result from `request.from`, and says where they end.
  cache::Position cut(cache::Log& log, const Request& request, size_t most_results, Memory& memory);
  void cut(const cache::Slice& slice, const Request& request, Arena arena);
  void add(const Value& item, const cache::Slice& slice, cache::Position first,
           cache::Position end);
  [[nodiscard]] Value marked(const Value& row, Arena arena) const;
  void shape(bool resend, Arena arena);
  cache::Position end_batch_at_failure();
  void join_into_batch(Arena arena);
  std::string_view encode(Arena arena);
  void make_parcels(cache::Parcel whole, Arena arena, std::vector<cache::Parcel>& parcels) const;

  const Scheduler& scheduler_;
  CommonSettings::Config settings_;
  std::string resend_indicator_;
  Shaper shaper_;
  MessageSettings message_settings_;
  std::optional<Encoder> encoder_;
  bool batches_;

  // Those of the call at hand. A message whose data is an ERROR cannot be sent.
  std::vector<oort_outgoing> messages_;
  std::vector<cache::Position> ends_;
  size_t results_ = 0;
  size_t result_limit_ = 0;
  cache::Position cut_end_ = 0;
};

}  // namespace oort::engine
