#include "engine/feed.hpp"

#include "base/log.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "graph/rule.hpp"

namespace oort::engine {
namespace {

using namespace std::chrono_literals;

/// Input whose results are not yet safe. Past this, the source is asked to wait.
constexpr size_t most_held_bytes = size_t{6} << 20U;
constexpr Duration position_delay = 10ms;

}  // namespace

const oort_source_host Feed::table{
    .arena = [](const oort_host* host) { return of<Feed>(host).next_input().arena.get().abi(); },
    .push = [](const oort_host* host,
               const oort_input* input) { return of<Feed>(host).push(*input); },
    .end = [](const oort_host* host) { of<Feed>(host).end(true); },
    .progress =
        [](const oort_host* host, uint64_t bytes_read, uint64_t bytes_in_all) {
          of<Feed>(host).progress_.bytes_read = bytes_read;
          of<Feed>(host).progress_.bytes_in_all = bytes_in_all;
          if (of<Feed>(host).has_loaded()) of<Feed>(host).services_.on_change();
        },
    .use_codec =
        [](const oort_host* host, oort_string name, const oort_value* settings, oort_error* error) {
          return guard(
              error, [&] { of<Feed>(host).decoder_.use_codec(view(name), Properties(*settings)); });
        },
    .split =
        [](const oort_host* host, oort_split* split, oort_error* error) {
          return guard(error, [&] { of<Feed>(host).decoder_.split(*split); });
        }};

Feed::Feed(Services& services, const graph::Stream& stream, const Properties& properties,
           const std::string& key, const std::string& rule)
    : LinkContext(services.connections, (stream.is_table ? "table " : "stream ") + stream.name),
      services_(services),
      key_("position/" + key),
      source_(services.surroundings.components.require(host::Role::source, stream.config.type),
              with_properties({{"instance", key}, {"rule", rule}}), properties),
      calls_(*source_.component().table<oort_source>(OORT_SOURCE_1)),
      flags_(calls_.flags(source_.self())),
      decoder_(*this, properties.text("format", services.surroundings.default_format), properties),
      link_(services.loop, *this, label()),
      settle_(services.loop, [this] { settle(); }),
      save_(services.loop, [this] { save_position(); }),
      // A table is read afresh at each start.
      saves_position_(!stream.is_table || !rewinds()) {
  if (const auto saved = services.saved.find(key_); saved != services.saved.end())
    position_ = saved->second;
  if (services.starts_afresh && rewinds() && !std::exchange(position_, {}).empty())
    services.spool.put(key_, "");
}

void Feed::warn_of_slips() const {
  std::vector<std::string> known;
  add_setting_names(source_.component().settings(), known);
  add_setting_names(decoder_.settings(), known);
  add_setting_names(declared_settings<graph::Stream>(), known);
  add_setting_names(declared_settings<graph::Rule>(), known);
  oort::warn_of_slips(label(), decoder_.properties(), known);
}

const void* Feed::find_service(std::string_view name) const {
  return name == OORT_SOURCE_HOST_1 ? &table : LinkContext::find_service(name);
}

Value Feed::find_property(std::string_view name) const {
  return name == "wanted" ? Value::boolean(!subscriptions_.empty() && !unwanted_)
                          : LinkContext::find_property(name);
}

void Feed::add_reader(const operators::Source& source, Reader reader) {
  Subscription& added = subscriptions_.emplace_back(Subscription{&source, {}, std::move(reader)});
  for (const operators::Source::Field& field : source.fields()) {
    added.columns.push_back(decoder_.want_field(field.name, field.declared));
  }
  if (source.wants_record()) decoder_.want_records();
  if (source.wants_meta()) decoder_.want_metas();
}

void Feed::start() {
  if (rewinds() && !position_.empty())
    log::info("{} goes on from where it was last read; --afresh starts over", label());
  if (!rewinds()) warn_of_slips();
  if (!stopping_) link_.start();
}

void Feed::retire() {
  retiring_ = calls_.retire != nullptr && !position_.empty();
  retiring_ ? link_.start() : end(true);
}

void Feed::stop() {
  if (!std::exchange(stopping_, true)) settle_.soon();
}

void Feed::abandon() {
  settle();
  save_position();
  link_.stop();
}

void Feed::on_up() {
  link_.report_up();
  if (link_.is_up()) link_.report_working();
}

void Feed::on_down(oort_status status, std::string_view reason) {
  if (!connected_) return;
  if (status != OORT_INVALID && !retiring_) return link_.report_down(reason);
  log::error("{}: {}", label(), reason);
  end(false);
}

void Feed::connect() {
  if (!outstanding_.empty()) return;  // `settle` comes back to it.
  connected_ = true;
  paused_ = false;
  (retiring_ ? calls_.retire : calls_.connect)(source_.self(), lend(position_));
}

void Feed::disconnect() {
  when_idle([this] {
    if (std::exchange(connected_, false)) calls_.disconnect(source_.self());
    when_idle([this] {
      next_input_.reset();
      link_.report_closed();
      services_.on_change();
    });
  });
}

Input& Feed::next_input() {
  if (!next_input_) next_input_ = std::make_shared<Input>();
  return *next_input_;
}

cache::Patience Feed::patience() const {
  if (rewinds()) return cache::Patience::rewinds;
  // One rule must not stall another.
  const bool waits = (flags_ & OORT_SOURCE_WAITS) != 0 &&
                     (subscriptions_.size() == 1 || !find_property("rule").is_missing());
  return waits ? cache::Patience::waits : cache::Patience::none;
}

bool Feed::push(const oort_input& pushed) {
  Input& input = next_input();
  const std::shared_ptr<const Input> shared = std::move(next_input_);
  // It is about to be disconnected, and so would never hear that this input is done.
  if (link_.state() == LinkKeeper::State::closing &&
      (stopping_ || (flags_ & OORT_SOURCE_WAITS) != 0))
    return false;
  input.messages = {pushed.messages.items, pushed.messages.count};
  input.origin = view(pushed.origin);
  input.position = view(pushed.position);
  decoder_.decode(input, pushed.messages.layout);
  note_fields(input, pushed.messages.layout);
  progress_.rows += input.count;

  Outstanding* entry = &outstanding_.emplace_back(Outstanding{pushed.token, input.position});
  const auto acknowledgement = std::make_shared<const cache::Claim>(patience(), [this, entry] {
    entry->is_safe = true;
    settle_.soon();
  });
  const size_t bytes = input.arena.bytes();
  held_bytes_ += bytes;
  const auto receipt =
      std::make_shared<const cache::Claim>(patience(), [this, bytes, acknowledgement] {
        held_bytes_ -= bytes;
        settle_.soon();
      });

  static constexpr Value missing;
  for (const Subscription& each : subscriptions_) {
    const auto fields = input.arena.get().allocate<Column>(each.columns.size());
    std::ranges::transform(each.columns, fields.begin(), [&](size_t column) {
      return oort_column{input.columns[column], ~uint32_t{0}};
    });
    const operators::SourceRows rows{
        input.count, fields, oort_column{input.records, ~uint32_t{0}},
        input.metas != nullptr ? Column::of(input.metas) : Column::constant(&missing)};
    each.reader.on_rows({shared, rows, receipt, acknowledgement});
  }
  paused_ = stopping_ || held_bytes_ > most_held_bytes;
  return !paused_;
}

void Feed::note_fields(const Input& input, const Value& layout) {
  // Only now is it known which codec the source has chosen.
  if (rewinds() && !std::exchange(has_pushed_, true)) warn_of_slips();
  seen_.resize(input.columns.size());
  for (size_t column = 0; column < seen_.size(); ++column) {
    if (seen_[column]) continue;
    seen_[column] = std::any_of(input.columns[column], input.columns[column] + input.count,
                                [](const oort_value& cell) { return cell.type != OORT_MISSING; });
    if (!seen_[column] && progress_.rows == 0) sample_keys_ = decoder_.keys_of(input, layout);
  }
}

std::vector<Feed::Absence> Feed::absent_fields() const {
  std::vector<Absence> absences;
  for (const Subscription& each :
       sample_keys_.empty() ? std::span<const Subscription>() : subscriptions_) {
    std::vector<std::string> unread = sample_keys_;
    for (const operators::Source::Field& field : each.source->fields())
      std::erase(unread, field.name);
    for (size_t index = 0; index < each.columns.size(); ++index) {
      const operators::Source::Field& field = each.source->fields()[index];
      if (seen_[each.columns[index]] || std::ranges::count(sample_keys_, field.name) > 0) continue;
      const std::string hint = suggestion(field.name, sample_keys_);
      absences.push_back(
          {field.place.describe(fmt::format("no row has a field {}{}", field.name, hint)),
           nearest_name(field.name, unread).has_value()});
    }
  }
  return absences;
}

void Feed::end(bool complete) {
  if (std::exchange(ended_, true)) return;
  failed_ = !complete && !retiring_;
  if (retiring_ && complete) services_.spool.put(key_, "");
  for (const Subscription& each : subscriptions_) each.reader.on_end(complete);
  stop();
  services_.on_change();
}

void Feed::settle() {
  std::optional<uint64_t> done;
  for (; !outstanding_.empty() && outstanding_.front().is_safe; outstanding_.pop_front()) {
    done = outstanding_.front().token;
    if (outstanding_.front().position.empty()) continue;
    position_ = std::move(outstanding_.front().position);
    position_changed_ = saves_position_;
  }
  if (position_changed_) save_.by(services_.loop.now() + position_delay);
  if (done && connected_) calls_.done(source_.self(), *done);

  if (stopping_) {
    if (!outstanding_.empty()) return;
    if (ended_ && !failed_ && !retiring_ && link_.is_up())
      log::info("{} has ended, and its results are safe", label());
    save_position();
    if (link_.state() == LinkKeeper::State::waiting) services_.on_change();
    link_.stop();
  } else if (link_.state() == LinkKeeper::State::connecting && !connected_) {
    connect();
  } else if (paused_ && connected_ && held_bytes_ <= most_held_bytes / 2) {
    paused_ = false;
    calls_.resume(source_.self());
  }
}

void Feed::save_position() {
  if (std::exchange(position_changed_, false)) services_.spool.put(key_, position_);
}

}  // namespace oort::engine
