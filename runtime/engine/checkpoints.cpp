#include "engine/checkpoints.hpp"

#include "base/log.hpp"

namespace oort::engine {
namespace {

using namespace std::chrono_literals;

/// Results since the last checkpoint are sent again after a crash, so one soon follows them.
constexpr Duration delay_after_results = 20ms;
constexpr Duration delay_after_rewindable_input = 1s;
constexpr uint64_t longest_journal_bytes = uint64_t{32} << 20U;

/// Checkpoints may take a twentieth of the processor, and write about 4 MB a second.
Duration rest_after(Duration cost, size_t bytes) {
  return std::max<Duration>(20 * cost, bytes * 250ns);
}

}  // namespace

struct Checkpoints::Snapshot {
  std::string bytes;
  cache::Position journal_end = 0;
  std::vector<cache::Receipt> acknowledgements;
};

Checkpoints::Checkpoints(Services& services, const graph::Rule& rule, graph::Plan& plan,
                         std::vector<Feed*> feeds, store::StoredLog journal, Callbacks callbacks)
    : services_(services),
      key_("checkpoint/" + rule.id),
      label_("rule " + rule.id),
      plan_(plan),
      feeds_(std::move(feeds)),
      callbacks_(std::move(callbacks)),
      interval_(rule.options.checkpoint_interval),
      continuous_(rule.options.qos > 0),
      journals_(continuous_ && !std::ranges::all_of(feeds_, &Feed::rewinds)),
      replay_(services.loop, [this] { replay(); }),
      take_(services.loop, [this] { take(); }),
      journal_(services.spool, std::move(journal), {.waits_at_floor = false, .memory_rows = 1},
               label_ + ": journal", [this] { replay_.soon(); }),
      replayed_(journal_.head()),
      replay_end_(journal_.tail()),
      positions_(feeds_.size()),
      next_(std::make_shared<Snapshot>()) {
  const std::string saved = services.take_saved(key_);
  restore(services.starts_afresh ? "" : saved);
  journal_.settle(std::min(replayed_, journal_.tail()));
}

void Checkpoints::begin_replay() {
  if (!std::exchange(replaying_, true)) replay_.soon();
}

bool Checkpoints::is_reloaded(size_t inlet) const {
  return plan_.inlets()[inlet].stream.is_table && feeds_[inlet]->rewinds();
}

void Checkpoints::restore(std::string_view saved) {
  OwnedArena arena;
  Unpacker in(saved, arena);
  if (saved.empty() || in.text() != plan_.layout()) {
    if (!saved.empty()) log::warning("{} has changed, so it starts without its state", label_);
    if (journal_.size() > 0)
      log::warning("{}: {} entries of its journal are discarded", label_, journal_.size());
    // This first checkpoint says what the journal's entries are laid out for.
    replayed_ = replay_end_;
    changed_ = true;
    take();
    return;
  }
  replayed_ = std::clamp(in.count(), journal_.head(), journal_.tail());
  for (size_t inlet = 0; inlet < feeds_.size(); ++inlet) {
    positions_[inlet] = in.text();
    if (continuous_ && !journals_ && !is_reloaded(inlet)) feeds_[inlet]->rewind(positions_[inlet]);
  }
  within("its saved state cannot be used; start it with --afresh", [&] { plan_.restore(in); });
}

void Checkpoints::replay() {
  if (!replaying_ || has_caught_up() || hurried_) return;
  while (!has_caught_up()) {
    const auto slice = journal_.read(replayed_);
    if (!slice) return;
    for (auto rows = slice->rows; !rows.empty();) {
      const auto memory = std::make_shared<std::pair<OwnedArena, std::shared_ptr<const void>>>();
      memory->second = slice->memory;
      callbacks_.replay(from_journal(rows, memory->first), memory);
    }
    replayed_ = slice->end;
    changed_ = true;
    schedule(delay_after_results);
  }
  services_.on_change();
}

void Checkpoints::note(const Stimulus& stimulus, const Arrival* arrival) {
  if (stimulus.inlet && is_reloaded(*stimulus.inlet)) return;
  changed_ = true;
  if (!continuous_) return schedule(interval_);
  if (!journals_ && arrival != nullptr) {
    if (!arrival->input->position.empty()) positions_[*stimulus.inlet] = arrival->input->position;
    next_->acknowledgements.push_back(arrival->acknowledgement);
    return schedule(std::min(interval_, delay_after_rewindable_input));
  }
  if (journals_) {
    const auto memory = std::make_shared<std::pair<OwnedArena, std::shared_ptr<const void>>>();
    if (arrival != nullptr) memory->second = arrival->input;
    // A source that waits for its acknowledgement should not wait for a checkpoint as well.
    journal_.set_lagging(true);
    journal_.append(to_journal(stimulus, memory->first), memory,
                    arrival != nullptr ? arrival->receipt : cache::holding(cache::Patience::waits));
  }
  schedule(journal_.bytes() > longest_journal_bytes ? Duration() : interval_);
}

cache::Receipt Checkpoints::receipt_for_results(const cache::Receipt& input) {
  if (!epoch_) {
    epoch_ = std::make_shared<const cache::Claim>(cache::Patience::waits, [this, snapshot = next_] {
      if (snapshot->bytes.empty()) return;
      services_.spool.put(key_, std::move(snapshot->bytes), [this, snapshot] {
        journal_.settle(snapshot->journal_end);
        snapshot->acknowledgements.clear();
        writing_ = false;
        if (changed_) schedule(delay_after_results);
        services_.on_change();
      });
    });
  }
  if (input) schedule(delay_after_results);
  return input ? cache::holding(input->patience(), epoch_, input) : epoch_;
}

void Checkpoints::hurry() {
  hurried_ = true;
  if (changed_) take_.soon();
}

void Checkpoints::schedule(Duration delay) {
  if (hurried_) return take_.soon();
  if (continuous_) take_.by(std::max(services_.loop.now() + delay, not_before_));
}

void Checkpoints::take() {
  if (writing_ || !changed_) return;
  if (!callbacks_.plan_is_free()) return take_.by(services_.loop.now() + delay_after_results);
  const TimePoint start = std::chrono::steady_clock::now();
  OwnedArena arena;
  Packer out(arena);
  out.text(plan_.layout());
  next_->journal_end = has_caught_up() ? journal_.tail() : replayed_;
  out.count(next_->journal_end);
  for (size_t inlet = 0; inlet < feeds_.size(); ++inlet) {
    out.text(positions_[inlet].empty() ? feeds_[inlet]->position() : positions_[inlet]);
  }
  plan_.save(out);
  next_->bytes = out.finish();
  not_before_ = start + rest_after(std::chrono::steady_clock::now() - start, next_->bytes.size());

  changed_ = false;
  writing_ = true;
  receipt_for_results(nullptr);
  next_ = std::make_shared<Snapshot>();
  epoch_.reset();
}

}  // namespace oort::engine
