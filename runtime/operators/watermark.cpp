#include "operators/watermark.hpp"

#include <algorithm>

namespace oort::operators {
namespace {

constexpr int64_t year = int64_t{366} * 24 * 60 * 60 * 1000;
constexpr int64_t end_of_time = std::numeric_limits<int64_t>::max();

}  // namespace

void Watermark::Stream::observe(int64_t time, int64_t now) {
  if (time <= (highest == beginning_of_time ? now : highest) + year) [[likely]] {
    highest = std::max(highest, time);
    leaps = 0;
    return;
  }
  lowest_leap = leaps++ == 0 ? time : std::min(lowest_leap, time);
  // A time that is also far ahead of the clock takes more to believe.
  if (leaps < (lowest_leap > now + year ? 16 : 2)) return;
  highest = time <= lowest_leap + year ? time : lowest_leap;
  leaps = 0;
}

Watermark::Watermark(Environment& environment, std::span<const Port> inputs, int64_t tolerance,
                     std::optional<int64_t> idle_timeout)
    : Operator(inputs),
      carrier_(input_scopes()),
      tolerance_(tolerance),
      idle_timeout_(idle_timeout),
      streams_(inputs.size()) {
  if (!carrier_.provide({Demand::What::time})) throw Error("its rows have no event time");
  mutable_shape().ordered = true;
  environment.stateful.push_back(this);
}

int64_t Watermark::lowest_but(size_t input) const {
  int64_t lowest = end_of_time;
  for (size_t other = 0; other < streams_.size(); ++other) {
    const bool counts = other != input && !streams_[other].is_idle && !this->input(other).ended();
    if (counts) lowest = std::min(lowest, streams_[other].highest);
  }
  return lowest;
}

void Watermark::raise_to(int64_t highest) {
  if (highest != beginning_of_time) watermark_ = std::max(watermark_, highest - tolerance_);
}

void Watermark::push(size_t input, const Batch& batch) {
  const auto columns = carrier_.read(batch, input);
  Stream& stream = streams_[input];
  stream.last_heard = batch.pass->now;
  stream.is_idle = false;
  const int64_t others = lowest_but(input);
  const size_t before = held_.size();
  std::vector<uint32_t> late;
  const Selection timely = expr::narrow(batch.rows, batch.arena, [&](uint32_t row) {
    const int64_t time = columns[0][row].as.integer;
    if (time < watermark_) [[unlikely]] {
      late.push_back(row);
      return false;
    }
    held_.push_back({time, static_cast<uint32_t>(store_.size() + held_.size() - before)});
    stream.observe(time, batch.pass->now);
    raise_to(std::min(others, stream.highest));
    return true;
  });
  store_.append(columns, timely);

  const auto first = held_.begin() + static_cast<ptrdiff_t>(released_);
  const auto added = held_.begin() + static_cast<ptrdiff_t>(before);
  if (!std::ranges::is_sorted(added, held_.end(), {}, &Held::time))
    std::ranges::stable_sort(added, held_.end(), {}, &Held::time);
  if (added != held_.end()) {
    std::ranges::inplace_merge(std::ranges::upper_bound(first, added, added->time, {}, &Held::time),
                               added, held_.end(), {}, &Held::time);
  }

  if (late.empty()) return;
  batch.pass->late_rows += late.size();
  for (size_t index = 0; index < columns.size(); ++index) carrier_.publish(index, columns[index]);
  emit(batch.with(late), 1);
}

void Watermark::settle(Pass& pass) {
  for (Stream& stream : streams_) {
    if (!stream.last_heard) stream.last_heard = pass.now;
    stream.is_idle = idle_timeout_ && pass.now >= *stream.last_heard + *idle_timeout_;
  }
  const int64_t lowest = lowest_but(streams_.size());
  flushing_ = Operator::is_flushing(pass) || lowest == end_of_time;
  if (flushing_) {
    for (const Stream& stream : streams_) watermark_ = std::max(watermark_, stream.highest);
  } else {
    raise_to(lowest);
  }
  release(pass, pass.final ? end_of_time : watermark_);
}

void Watermark::release(Pass& pass, int64_t until) {
  const auto waiting = std::span(held_).subspan(released_);
  const size_t count = std::ranges::upper_bound(waiting, until, {}, &Held::time) - waiting.begin();
  if (count == 0) return;
  const auto order = pass.arena.allocate<uint32_t>(count);
  const auto causes = pass.arena.allocate<uint32_t>(count);
  for (size_t index = 0; index < count; ++index) {
    order[index] = waiting[index].row;
    causes[index] = pass.new_cause();
  }
  carrier_.publish_gathered(store_.columns(pass.arena), order, pass.arena);
  emit({.pass = &pass,
        .arena = pass.arena,
        .rows = expr::all_rows(count, pass.arena),
        .causes = causes.data(),
        .transient = true});
  released_ += count;

  // Copying what is left costs a fraction of what storing the rest did.
  constexpr size_t spare_rows = 256;
  if (released_ < 4 * (held_.size() - released_) + spare_rows && released_ < held_.size()) return;
  held_.erase(held_.begin(), held_.begin() + static_cast<ptrdiff_t>(std::exchange(released_, 0)));
  std::vector<uint32_t> kept;
  for (Held& each : held_)
    kept.push_back(std::exchange(each.row, static_cast<uint32_t>(kept.size())));
  kept.empty() ? store_.clear() : store_.keep(kept);
}

std::optional<int64_t> Watermark::deadline(int64_t now) const {
  std::optional<int64_t> earliest;
  for (const Stream& stream : idle_timeout_ ? streams_ : std::span<const Stream>()) {
    const int64_t due = stream.last_heard ? *stream.last_heard + *idle_timeout_ : now;
    if (!stream.is_idle) earliest = std::min(due, earliest.value_or(due));
  }
  return earliest;
}

void Watermark::save(Packer& out) const {
  out.integer(watermark_);
  for (const Stream& stream : streams_) {
    for (const int64_t number : {stream.highest, stream.leaps, stream.lowest_leap})
      out.integer(number);
  }
  std::vector<uint32_t> rows;
  for (const Held& each : std::span(held_).subspan(released_)) rows.push_back(each.row);
  OwnedArena scratch;
  RowStore waiting;
  waiting.append(store_.columns(scratch), rows);
  waiting.save(out);
}

void Watermark::restore(Unpacker& in) {
  watermark_ = in.integer();
  for (Stream& stream : streams_) {
    for (int64_t* number : {&stream.highest, &stream.leaps, &stream.lowest_leap})
      *number = in.integer();
  }
  store_.restore(in);
  OwnedArena scratch;
  const auto columns = store_.columns(scratch);
  for (uint32_t row = 0; row < store_.size(); ++row)
    held_.push_back({columns[0][row].as.integer, row});
}

}  // namespace oort::operators
