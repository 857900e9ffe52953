#include "source.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "disposal.hpp"

namespace file {
namespace {

std::filesystem::path target_of(const Source::Config& config) {
  if (config.path.empty()) return config.datasource;
  if (config.datasource.empty()) return config.path;
  return config.path / std::filesystem::path(config.datasource).relative_path();
}

/// Whether a read may have to wait. Anything else the loop cannot watch.
bool is_watchable(const Descriptor& input, const struct stat& status) {
  return S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) ||
         (S_ISCHR(status.st_mode) && ::isatty(input.number()) != 0);
}

oort_message clone(const oort_message& message, oort::Arena arena) {
  return {arena.clone(message.payload), arena.clone(message.meta), message.line};
}

Reader::Block clone(const Reader::Block& block, oort::Arena arena) {
  const std::span<oort_message> messages = arena.copy(block.messages);
  for (oort_message& message : messages) message = clone(message, arena);
  return {messages, arena.clone(block.layout)};
}

}  // namespace

Source::Source(Config config, oort::SourceHost host)
    : config_(std::move(config)),
      host_(host),
      path_(target_of(config_)),
      turn_(host, [this](uint32_t) { step(); }) {
  if (path_.empty()) throw oort::Error("DATASOURCE must name a file");
  if (config_.action_after_read == move && config_.move_to.empty()) {
    throw oort::Error("actionAfterRead 2 needs moveTo");
  }
}

uint32_t Source::flags() const {
  std::error_code missing;
  const bool is_stream = is_standard_input() || std::filesystem::is_other(path_, missing);
  return is_stream ? OORT_SOURCE_WAITS : OORT_SOURCE_REWINDS;
}

void Source::connect(std::string_view position) { open(Position::load(position)); }

void Source::disconnect() {
  turn_.cancel();
  turn_.unwatch();
  reader_.reset();
  paced_ = {};
  due_.reset();
  is_up_ = false;
  has_room_ = true;
  awaits_done_ = false;
}

void Source::resume() {
  has_room_ = true;
  wait();
}

void Source::done(uint64_t token) {
  if (token == token_ && std::exchange(awaits_done_, false)) dispose();
}

void Source::open(const Position& from) {
  struct Opened {
    std::optional<Descriptor> input;
    uint64_t done = 0;
  };
  // A file that is read again and again may be absent at times; one that is never there is a slip.
  const bool may_be_missing = config_.interval.count() > 0 && !is_standard_input() &&
                              (is_up_ || config_.action_after_read != keep);
  const auto opened = std::make_shared<Opened>();
  due_.reset();
  pass_ = {.position = from, .start = Clock::now()};
  host_.offload(
      [this, opened, may_be_missing] {
        if (may_be_missing && !std::filesystem::exists(path_)) return;
        const Descriptor& input =
            opened->input.emplace(is_standard_input() ? Descriptor::inherit(STDIN_FILENO, "stdin")
                                                      : Descriptor(path_, O_RDONLY | O_NONBLOCK));
        pass_.status = input.status();
        if (S_ISDIR(pass_.status.st_mode)) {
          throw oort::Error(input.name() + " is a folder: name a file in it");
        }
        if (rewinds()) opened->done = pass_.position.messages_done_in(input);
      },
      [this, opened] {
        if (!std::exchange(is_up_, true)) host_.up();
        if (!opened->input) return rest();
        reader_.emplace(std::move(*opened->input), opened->done,
                        Reader::Options{{config_.file_type, config_.format},
                                        static_cast<uint64_t>(config_.ignore_start_lines),
                                        static_cast<uint64_t>(config_.ignore_end_lines)},
                        host_);
        wait();
      });
}

/// Arranges the next `step`.
void Source::wait() {
  if (has_room_ && reader_ && !due_ && is_watchable(reader_->input(), pass_.status)) {
    return turn_.watch(reader_->input().number(), OORT_READABLE);
  }
  turn_.unwatch();
  if (!has_room_ || (!reader_ && !due_)) return;
  const Clock::duration delay = due_ ? *due_ - Clock::now() : Clock::duration{};
  turn_.schedule(std::chrono::ceil<std::chrono::microseconds>(delay));
}

void Source::step() {
  if (!reader_) return open({});
  if (due_) {
    send_next_paced();
  } else if (const std::optional<Reader::Block> block = reader_->read()) {
    if (config_.send_interval.count() == 0 || block->messages.empty()) {
      push(*block);
    } else {
      paced_memory_.reset();
      paced_ = clone(*block, paced_memory_);
      send_next_paced();
    }
  }
  if (reader_->finished() && paced_.messages.empty()) return finish_pass();
  wait();
}

void Source::send_next_paced() {
  if (paced_.messages.empty()) return due_.reset();
  const Reader::Block next{paced_.messages.first(1), paced_.layout};
  paced_.messages = paced_.messages.subspan(1);
  push(clone(next, host_.arena()));
  due_ = Clock::now() + config_.send_interval;
}

void Source::push(const Reader::Block& block) {
  const std::optional<Position> position =
      rewinds() ? reader_->position(paced_.messages.size()) : std::nullopt;
  if (position) pass_.position = *position;
  has_room_ = host_.push({.messages = block.messages,
                          .layout = block.layout,
                          .origin = reader_->input().name(),
                          .position = position ? position->save() : std::string(),
                          .token = ++token_});
}

void Source::finish_pass() {
  turn_.unwatch();
  reader_.reset();
  due_.reset();
  if (!rewinds() || (config_.action_after_read == keep && config_.interval.count() == 0)) {
    return host_.end();
  }
  awaits_done_ = config_.action_after_read != keep;
  if (!awaits_done_) rest();
}

void Source::dispose() {
  const auto changed = std::make_shared<bool>();
  host_.offload(
      [this, changed] {
        *changed = has_unread_content(path_, pass_.status, pass_.position.bytes);
        if (*changed) return;
        config_.action_after_read == move ? move_file(path_, config_.move_to) : remove_file(path_);
      },
      [this, changed] { *changed ? open(Position(pass_.position)) : rest(); });
}

/// Whatever is found under the name from now on is read from its start, even if it looks the same.
void Source::rest() {
  if (pass_.position.bytes > 0) {
    has_room_ = host_.push({.position = Position().save(), .token = ++token_});
  }
  if (config_.interval.count() == 0) return host_.end();
  due_ = pass_.start + config_.interval;
  wait();
}

}  // namespace file
