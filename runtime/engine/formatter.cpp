#include "engine/formatter.hpp"

#include "base/settings.hpp"

namespace oort::engine {
namespace {

using cache::Position;

/// A parcel of about this many messages is worth a call, and is still in the processor's cache.
constexpr size_t ample_messages = 1024;
/// The size of a batch that only time would end.
constexpr size_t largest_batch = 100'000;

bool is_empty(const Value& item) {
  if (item.is_array()) return std::ranges::all_of(item.items(), &is_empty);
  return item.is_object() && item.size == 0;
}

bool is_json(std::string_view text) {
  try {
    parse_json(text);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool has_failed(const oort_outgoing& message) { return message.data.type == OORT_ERROR; }

}  // namespace

struct Formatter::Memory {
  OwnedArena arena{1024};
  std::shared_ptr<const void> first_rows;
  std::vector<std::shared_ptr<const void>> other_rows;
};

Formatter::Formatter(const host::Context& context, const Scheduler& scheduler,
                     const host::Instance& sink, uint32_t sink_flags, const Properties& properties,
                     const cache::Settings::Config& cache)
    : scheduler_(scheduler),
      settings_(configure<CommonSettings>(properties)),
      resend_indicator_(cache.resend_indicator),
      shaper_(settings_, (sink_flags & OORT_SINK_TAKES_ROWS) != 0, context.surroundings()),
      message_settings_(sink, cache.resend_destination, context.surroundings()) {
  encoder_.emplace(
      context, settings_.format.empty() ? context.surroundings().default_format : settings_.format,
      settings_.compression, properties, (sink_flags & OORT_SINK_APPENDS) != 0);
  if ((sink_flags & OORT_SINK_TAKES_ROWS) != 0)
    encoder_.reset();  // It was made to check the format.
  // A sink that takes rows gets them in shipments anyway, and answers for each.
  batches_ = encoder_ && (settings_.batch_size > 0 || settings_.linger.count() > 0);
}

void Formatter::add_setting_names(std::vector<std::string>& names) const {
  oort::add_setting_names(declared_settings<CommonSettings>(), names);
  if (encoder_) oort::add_setting_names(encoder_->settings(), names);
}

std::optional<Duration> Formatter::pack(cache::Log& log, const Request& request,
                                        std::vector<cache::Parcel>& parcels) {
  const size_t batch = request.singly             ? 1
                       : settings_.batch_size > 0 ? settings_.batch_size
                                                  : largest_batch;
  std::optional<Duration> wait;
  bool is_due = request.flush;
  if (batches_) {
    const auto first = log.read(request.from);
    if (first && settings_.linger.count() > 0) {
      wait = settings_.linger - std::chrono::milliseconds(
                                    std::max<int64_t>(scheduler_.wall_time() - first->created, 0));
      is_due = is_due || *wait <= Duration();
    }
    if (!is_due && request.until - request.from < batch) return wait;
  }

  const auto memory = std::make_shared<Memory>();
  const Arena arena = memory->arena;
  Position end = cut(log, request, batches_ ? batch : SIZE_MAX, *memory);
  if (end == request.from) return {};
  if (batches_ && results_ < batch && (!is_due || end != request.until))
    return is_due ? std::nullopt : wait;

  shape(request.resend, arena);
  if (batches_) end = end_batch_at_failure();
  const bool batched = batches_ && messages_.size() > 1;
  if (batches_) join_into_batch(arena);
  const std::string_view preamble = encoder_ ? encode(arena) : "";
  make_parcels({.first = request.from,
                .end = end,
                .preamble = preamble,
                .bytes = memory->arena.bytes(),
                .batched = batched,
                .memory = memory},
               arena, parcels);
  return {};
}

Position Formatter::cut(cache::Log& log, const Request& request, size_t most_results,
                        Memory& memory) {
  messages_.clear();
  ends_.clear();
  results_ = 0;
  result_limit_ = most_results;
  cut_end_ = request.from;
  const size_t most = batches_ ? SIZE_MAX : std::min(request.most, ample_messages);
  while (cut_end_ < request.until && messages_.size() < most && results_ < result_limit_) {
    auto slice = log.read(cut_end_);
    if (!slice) break;
    cut(*slice, request, memory.arena);
    (memory.first_rows ? memory.other_rows.emplace_back() : memory.first_rows) =
        std::move(slice->memory);
  }
  return cut_end_;
}

void Formatter::cut(const cache::Slice& slice, const Request& request, Arena arena) {
  const Position until = std::min(slice.end, request.until);
  if (slice.rows.empty()) cut_end_ = until;
  const bool marks = request.resend && !resend_indicator_.empty();
  const auto row_at = [&](Position position) {
    const Value& row = slice.rows[position - slice.first].row;
    return marks && !row.is_missing() ? marked(row, arena) : row;
  };
  while (cut_end_ < until && (batches_ || messages_.size() < request.most) &&
         results_ < result_limit_) {
    const Position first = cut_end_++;
    if (settings_.send_single) {
      if (const Value row = row_at(first); !row.is_missing()) add(row, slice, first, cut_end_);
    } else {
      while (!slice.rows[cut_end_ - 1 - slice.first].ends_result) ++cut_end_;
      const auto rows = arena.allocate<Value>(cut_end_ - first);
      for (size_t index = 0; index < rows.size(); ++index) rows[index] = row_at(first + index);
      add(Value::array(rows.first(rows[0].is_missing() ? 0 : rows.size())), slice, first, cut_end_);
    }
    // An item that stands alone counts as a result, so that a rejected batch can be split to rows.
    results_ += request.singly || slice.rows[cut_end_ - 1 - slice.first].ends_result ? 1 : 0;
  }
}

void Formatter::add(const Value& item, const cache::Slice& slice, Position first, Position end) {
  if (settings_.omit_if_empty && is_empty(item)) return;
  messages_.push_back({{}, item, {slice.origin, first}, slice.created, nullptr});
  ends_.push_back(end);
}

Value Formatter::marked(const Value& row, Arena arena) const {
  std::vector<Member> members(row.members().begin(), row.members().end());
  std::erase_if(members, [&](const Member& each) { return each.name() == resend_indicator_; });
  members.emplace_back(resend_indicator_, Value::boolean(true));
  return arena.object(members);
}

void Formatter::shape(bool resend, Arena arena) {
  const bool settings_vary = message_settings_.vary(resend);
  if (!settings_vary && shaper_.changes_nothing()) return;
  for (oort_outgoing& message : messages_) {
    const Value settings =
        settings_vary ? message_settings_.render(message.data, resend, arena) : Value();
    if (settings.is_array()) message.settings = settings.as.items;
    message.data = settings.is_error() ? settings : shaper_.apply(message.data, arena);
  }
}

/// An item that could not be shaped is left to stand alone. Says where the batch ends.
Position Formatter::end_batch_at_failure() {
  const size_t sound = std::ranges::find_if(messages_, has_failed) - messages_.begin();
  if (sound == messages_.size()) return cut_end_;
  messages_.resize(std::max<size_t>(sound, 1));
  return cut_end_ = ends_[messages_.size() - 1];
}

/// A batch has the id of its last item, whose settings it has too. So one that has grown since it
/// was first sent is not taken for a repeat.
void Formatter::join_into_batch(Arena arena) {
  if (messages_.empty() || has_failed(messages_[0])) return;
  oort_outgoing batch = messages_.back();
  const auto items = arena.allocate<Value>(messages_.size());
  std::ranges::transform(messages_, items.begin(), &oort_outgoing::data);
  if (shaper_.gives_text()) {
    Writer text(arena);
    for (const Value& item : items) {
      text.push_back(&item == items.data() ? '[' : ',');
      text.append(is_json(item.text()) ? std::string(item.text()) : to_json(item));
    }
    text.push_back(']');
    batch.data = Value::string(text.finish());
  } else {
    batch.data = Value::array(items);
  }
  messages_ = {batch};
  ends_ = {cut_end_};
}

std::string_view Formatter::encode(Arena arena) {
  const auto items = arena.allocate<Value>(messages_.size());
  size_t count = 0;
  for (const oort_outgoing& message : messages_) {
    if (!has_failed(message)) items[count++] = message.data;
  }
  const auto [payloads, preamble] =
      encoder_->encode(items.first(count), shaper_.gives_text(), arena);
  const Value* payload = payloads.data();
  for (oort_outgoing& message : messages_) {
    if (has_failed(message)) continue;
    if (payload->is_error()) message.data = *payload;
    message.payload = lend((payload++)->text());
  }
  return preamble;
}

/// Each message that failed becomes a parcel of its own.
void Formatter::make_parcels(cache::Parcel whole, Arena arena,
                             std::vector<cache::Parcel>& parcels) const {
  auto messages = arena.copy<oort_outgoing>(messages_);
  auto ends = arena.copy<Position>(ends_);
  while (true) {
    const size_t sound = std::ranges::find_if(messages, has_failed) - messages.begin();
    whole.messages = messages.first(sound);
    whole.ends = ends.first(sound);
    if (sound == messages.size()) break;
    if (sound > 0) {
      parcels.push_back(whole);
      parcels.back().end = ends[sound - 1];
    }
    parcels.push_back({.first = whole.start_of(sound),
                       .end = ends[sound],
                       .batched = whole.batched,
                       .failure = std::string(Value(messages[sound].data).text())});
    whole.first = ends[sound];
    whole.bytes = 0;
    messages = messages.subspan(sound + 1);
    ends = ends.subspan(sound + 1);
  }
  if (whole.first < whole.end) parcels.push_back(std::move(whole));
}

}  // namespace oort::engine
