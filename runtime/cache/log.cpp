#include "cache/log.hpp"

#include <algorithm>
#include <random>

#include "base/log.hpp"
#include "oort/pack.hpp"

namespace oort::cache {
namespace {

using namespace std::chrono_literals;
using Health = Spool::Health;

/// How long a row has to be acknowledged before it is written. A healthy link then costs no flash.
constexpr Duration grace = 25ms;
constexpr Duration grace_if_rewindable = 1s;
constexpr uint64_t read_ahead_rows = 4096;

uint64_t random_id() {
  static std::random_device entropy;
  return uint64_t{entropy()} << 32U | entropy() | 1U;
}

/// The one of a series of pages or slices that holds `position`.
template <class Series, class EndOf>
const auto& holder_of(const Series& series, Position position, EndOf end_of) {
  return *std::ranges::upper_bound(series, position, {}, end_of);
}

}  // namespace

std::string Tally::pack() const {
  OwnedArena arena;
  Packer out(arena);
  for (const uint64_t count : {dropped, lost, resent}) out.count(count);
  out.text(last_error);
  return std::string(out.finish());
}

Tally Tally::unpack(std::string_view notes) {
  if (notes.empty()) return {};
  OwnedArena arena;
  Unpacker in(notes, arena);
  return {in.count(), in.count(), in.count(), std::string(in.text())};
}

Log::Log(Spool& spool, store::StoredLog stored, const Limits& limits, std::string label,
         std::function<void()> on_change)
    : spool_(spool),
      record_(std::move(stored.record)),
      limits_(limits),
      label_(std::move(label)),
      on_change_(std::move(on_change)),
      task_(spool.scheduler(), [this] { review(); }),
      tally_(Tally::unpack(record_.notes)),
      origin_(random_id()),
      head_(record_.head),
      durable_(std::max(head_, stored.tail)),
      sealed_(durable_),
      tail_(durable_),
      resident_end_(head_),
      written_end_(durable_),
      bytes_(stored.bytes),
      known_to_disk_(record_.id != 0) {
  if (!known_to_disk_) record_.id = random_id();
  spool_.enrol(record_.id, *this);
  if (size() > 0) review_soon();
}

Log::~Log() { spool_.withdraw(record_.id); }

bool Log::is_durable() const { return limits_.use_disk && spool_.health() != Health::absent; }

Tally& Log::amend_tally() {
  record_changed_ = true;
  if (known_to_disk_ || (is_durable() && tally_.dropped > 0)) spool_.notice(record_.id);
  return tally_;
}

void Log::append(std::span<const ResultRow> rows, std::shared_ptr<const void> memory,
                 Receipt receipt) {
  const bool impatient = receipt->patience() == Patience::none;
  if (impatient && head_ < durable_ && spool_.health() == Health::failing &&
      !has_room_in_memory()) {
    // Dropping the oldest would free no memory, and would give up what is safe.
    tally_.dropped += rows.size();
    amend_tally();
    if (warnings_.allow(spool_.scheduler().now())) {
      log::warning("{}: dropping new rows, as the disk fails; {} so far", label_, tally_.dropped);
    }
    return;
  }
  const Scheduler& scheduler = spool_.scheduler();
  fresh_.push_back(
      {tail_, tail_ + rows.size(), rows, origin_, scheduler.wall_time(), std::move(memory)});
  tail_ += rows.size();
  if (impatient) impatient_end_ = tail_;
  pending_.push_back({tail_, scheduler.now(), std::move(receipt)});
  if (const auto due = seal_time()) *due <= scheduler.now() ? task_.soon() : task_.by(*due);
}

std::optional<Slice> Log::read(Position position) {
  furthest_read_ = position;
  if (position >= sealed_) return holder_of(fresh_, position, &Slice::end).from(position);
  if (resident_end_ < position + read_ahead_rows) extend_resident();
  if (position >= resident_end_) return {};
  if (unpacked_.empty() || position < unpacked_.front().first || position >= unpacked_.back().end) {
    unpacked_ = unpack_page(holder_of(resident_, position, &store::Page::end));
  }
  return holder_of(unpacked_, position, &Slice::end).from(position);
}

void Log::extend_resident() {
  if (resident_end_ >= durable_) {
    for (const store::PagePtr& page : unsaved_) make_resident(page);
  } else if (!std::exchange(wants_read_, true)) {
    spool_.notice(record_.id);
  }
}

void Log::make_resident(const store::PagePtr& page) {
  if (page->end <= resident_end_) return;
  resident_.push_back(page);
  resident_end_ = page->end;
}

void Log::settle(Position position) {
  if (position <= head_) return;
  if (head_ < written_end_) amend_tally();

  // What was never read is taken to be of the average size.
  Position sized = head_;
  for (; !resident_.empty() && resident_.front()->end <= position; resident_.pop_front()) {
    bytes_ -= std::min<uint64_t>(bytes_, resident_.front()->data.size());
    sized = resident_.front()->end;
  }
  if (position >= sealed_) {
    bytes_ = 0;
    unpacked_.clear();
  } else if (position > resident_end_) {
    bytes_ -= bytes_ / (sealed_ - sized) * (position - sized);
  }

  head_ = position;
  for (Position* mark : {&durable_, &sealed_, &resident_end_}) *mark = std::max(*mark, head_);
  while (!unsaved_.empty() && unsaved_.front()->end <= head_) unsaved_.pop_front();
  while (!fresh_.empty() && fresh_.front().end <= head_) fresh_.pop_front();
  if (!fresh_.empty() && fresh_.front().first < head_) fresh_.front() = fresh_.front().from(head_);
  release_receipts(head_);
  if (!unsaved_.empty() && !is_durable()) review_soon();
}

void Log::drop(Position position, std::string_view why) {
  if (position <= head_) return;
  tally_.dropped += position - head_;
  amend_tally();
  settle(position);
  on_change_();
  if (warnings_.allow(spool_.scheduler().now())) {
    log::warning("{}: dropping the oldest rows, {}; {} so far", label_, why, tally_.dropped);
  }
}

void Log::release_receipts(Position position) {
  while (!pending_.empty() && pending_.front().end <= position) pending_.pop_front();
}

Receipt Log::pin(Position first, Position end) {
  std::vector<Receipt> held;
  for (const Pending& each : pending_) {
    held.push_back(each.receipt);
    if (each.end >= end) break;
  }
  return std::make_shared<const Claim>(Patience::waits,
                                       [this, held, place = pins_.insert(std::max(first, head_))] {
                                         if (*place < written_end_) amend_tally();
                                         pins_.erase(place);
                                       });
}

void Log::set_lagging(bool lagging) {
  if (std::exchange(lagging_, lagging) != lagging && !fresh_.empty()) review_soon();
}

std::optional<TimePoint> Log::seal_time() const {
  if (fresh_.empty()) return {};
  const Pending& oldest = holder_of(pending_, sealed_, &Pending::end);
  const bool rewindable = oldest.receipt->patience() == Patience::rewinds &&
                          pending_.back().receipt->patience() == Patience::rewinds;
  if (rewindable && !is_durable()) return {};
  if (lagging_) return oldest.since;
  if (rewindable) return oldest.since + grace_if_rewindable;
  return head_ < sealed_ ? oldest.since : oldest.since + grace;
}

void Log::seal() {
  while (!fresh_.empty()) {
    store::Page packed = pack_page(fresh_, limits_.page_rows);
    packed.log = record_.id;
    packed.head = head_;
    const auto& page =
        unsaved_.emplace_back(std::make_shared<const store::Page>(std::move(packed)));
    sealed_ = page->end;
    bytes_ += page->data.size();
    const bool near_reader = page->first < std::max(head_, furthest_read_) + limits_.memory_rows;
    if (page->first == resident_end_ && (near_reader || !is_durable())) make_resident(page);
  }
  if (is_durable()) spool_.notice(record_.id);
}

void Log::review() {
  if (const auto due = seal_time()) *due <= spool_.scheduler().now() ? seal() : task_.by(*due);
  apply_limits();
  if (!is_durable() || spool_.health() == Health::failing) keep_in_memory_alone();
}

bool Log::has_room_in_memory() const {
  // A disk that fails for a moment should not cost rows, so it gets more than the threshold.
  constexpr uint64_t rows_while_disk_fails = 65536;
  return sealed_ - durable_ <=
         std::max(limits_.memory_rows, is_durable() ? rows_while_disk_fails : 0);
}

void Log::keep_in_memory_alone() {
  if (can_hold_source()) {
    // Without the cache, memory is the store: a source waits only once that is full.
    if (!limits_.use_disk) release_receipts(std::min(sealed_, head_ + limits_.memory_rows));
    return;
  }
  release_receipts(sealed_);
  while (!has_room_in_memory() && head_ == durable_) {
    const Position enough = sealed_ - limits_.memory_rows;
    drop(std::min(unsaved_.front()->end, enough), "as memory is full and there is no disk to use");
  }
}

void Log::apply_limits() {
  if (limits_.max_rows && sealed_ - head_ > *limits_.max_rows) {
    drop(sealed_ - *limits_.max_rows, "as there are more than the limit");
  }
  constexpr uint64_t least_share = uint64_t{1} << 20U;
  if (spool_.health() != Health::low || !limits_.waits_at_floor) {
    bytes_at_floor_.reset();
  } else if (!bytes_at_floor_ && !can_hold_source()) {
    bytes_at_floor_ = std::max(bytes_, least_share);
  }
  const uint64_t most =
      std::min(limits_.max_bytes.value_or(UINT64_MAX), bytes_at_floor_.value_or(UINT64_MAX));
  while (bytes_ > most) {
    if (resident_.empty()) extend_resident();
    if (resident_.empty()) break;
    drop(resident_.front()->end, most == limits_.max_bytes
                                     ? "as they take more bytes than the limit"
                                     : "as the disk is nearly full");
  }
  if (limits_.max_age) apply_age_limit();
}

void Log::apply_age_limit() {
  const Scheduler& scheduler = spool_.scheduler();
  while (head_ < tail_) {
    const auto oldest = read(head_);
    if (!oldest) return;
    const auto left =
        *limits_.max_age - std::chrono::milliseconds(scheduler.wall_time() - oldest->created);
    if (left > 0ms) return task_.by(scheduler.now() + left);
    oldest->rows.empty() ? settle(oldest->end)
                         : drop(oldest->end, "as they are older than the limit");
  }
}

Spool::Work Log::take_work(bool may_write) {
  Spool::Work work{record_.id};
  const bool held_at_floor =
      spool_.health() == Health::low && limits_.waits_at_floor && can_hold_source();
  if (may_write && is_durable() && !held_at_floor)
    work.pages.assign(unsaved_.begin(), unsaved_.end());
  if (!work.pages.empty()) {
    written_end_ = work.pages.back()->end;
    // Pages before it may have been settled unwritten, and must not look lost.
    if (store::PagePtr& first = work.pages.front(); first->head < head_) {
      first = std::make_shared<const store::Page>(
          store::Page{first->log, first->first, first->end, head_, first->data});
    }
  }
  work.record_is_new =
      !known_to_disk_ && (!work.pages.empty() || tally_.dropped > 0) && is_durable();
  if (work.record_is_new || (known_to_disk_ && record_changed_)) {
    record_.head = pins_.empty() ? head_ : *pins_.begin();
    record_.notes = tally_.pack();
    work.record = record_;
    known_to_disk_ = true;
    record_changed_ = false;
  }
  if (wants_read_) work.read_from = resident_end_;
  return work;
}

void Log::finish_work(const Spool::Work& work) {
  // Pages of the same commit were written before the read, so it has seen them.
  if (work.written && !work.pages.empty()) {
    durable_ = std::max(durable_, work.pages.back()->end);
    while (!unsaved_.empty() && unsaved_.front()->end <= durable_) unsaved_.pop_front();
    release_receipts(durable_);
  }
  if (work.read) {
    wants_read_ = false;
    if (work.read->empty() || work.read->back()->end > resident_end_) take_in(*work.read);
    on_change_();
  }
  review_soon();
}

void Log::take_in(const std::vector<store::PagePtr>& pages) {
  const auto skip_to = [&](Position intact) {
    intact = std::min(intact, durable_);
    if (intact <= resident_end_) return;
    amend_tally().lost += intact - resident_end_;
    log::error("{}: {} rows were lost to damage on the disk", label_, intact - resident_end_);
    make_resident(
        std::make_shared<const store::Page>(store::Page{0, resident_end_, intact, 0, ""}));
  };
  for (const store::PagePtr& page : pages) {
    skip_to(page->first);
    // A write that failed may still have left its pages.
    if (page->end <= durable_) make_resident(page);
  }
  if (pages.empty()) skip_to(durable_);
}

}  // namespace oort::cache
