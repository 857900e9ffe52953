#include "source.hpp"

#include "sink.hpp"

namespace memory {

using oort::Value;

Source::Source(Config config, oort::SourceHost host)
    : filter_(std::move(config.topic)),
      host_(host),
      exchange_(Exchange::of(host)),
      end_check_(host, [this](uint32_t) { end_if_unfed(); }) {
  exchange_->sources.push_back(this);
}

Source::~Source() {
  disconnect();
  std::erase(exchange_->sources, this);
}

void Source::connect(std::string_view /*position*/) {
  host_.up();
  become(State::ready);
  end_check_.schedule();
}

void Source::disconnect() {
  for (const Held& held : held_) held.receipt->fail(absence());
  held_.clear();
  if (state_ != State::ended) become(State::disconnected);
}

void Source::resume() {
  if (state_ == State::full) become(State::ready);
}

void Source::done(uint64_t token) {
  while (!held_.empty() && held_.front().token <= token) held_.pop_front();
}

bool Source::subscribes_to(std::string_view topic) const {
  if (state_ == State::ended || !filter_.matches(topic)) return false;
  return is_connected() || host_.property("wanted").is_true();
}

std::string Source::absence() const { return "a reader of " + filter_.text() + " has stopped"; }

void Source::take(const Publication& publication, const std::shared_ptr<Receipt>& receipt) {
  batch_.push_back({host_.arena().clone(publication.row), meta_of(publication), 0});
  if (held_.empty() || held_.back().receipt != receipt) held_.push_back({next_token_, receipt});
}

void Source::flush() {
  if (batch_.empty()) return;
  const auto messages = host_.arena().copy<oort_message>(batch_);
  batch_.clear();
  if (!host_.push({.messages = messages, .origin = filter_.text(), .token = next_token_++})) {
    state_ = State::full;
  }
}

Value Source::meta_of(const Publication& publication) const {
  if (!batch_.empty()) {
    const Value last = batch_.back().meta;
    if (last.find("topic").text() == publication.topic &&
        last.find("rowkind").text() == publication.kind) {
      return last;
    }
  }
  const oort::Arena arena = host_.arena();
  const oort::Member topic(arena.copy("topic"), arena.string(publication.topic));
  if (publication.kind.empty()) return arena.object({topic});
  return arena.object({topic, {arena.copy("rowkind"), arena.string(publication.kind)}});
}

void Source::become(State state) {
  state_ = state;
  for (Sink* sink : exchange_->sinks) sink->wake();
}

void Source::end_if_unfed() {
  if (!is_connected() || !host_.property("endsWithInput").is_true()) return;
  const auto feeds_this = [this](const Sink* sink) { return filter_.may_match(sink->topics()); };
  if (std::ranges::any_of(exchange_->sinks, feeds_this)) return;
  state_ = State::ended;
  host_.end();
}

}  // namespace memory
