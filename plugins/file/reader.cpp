#include "reader.hpp"

#include "oort/codec.hpp"

namespace file {
namespace {

constexpr size_t block_size = size_t{128} * 1024;

}  // namespace

Reader::Reader(Descriptor input, uint64_t done, Options options, oort::SourceHost host)
    : input_(std::move(input)),
      done_(done),
      options_(std::move(options)),
      host_(host),
      size_(input_.size()),
      most_pending_(oort::max_message_bytes(host) + block_size) {}

std::optional<Reader::Block> Reader::read() {
  if (!fill()) return {};
  const size_t before = pending_.size();
  drop_start_lines();
  has_codec_ = has_codec_ || options_.format.choose_codec(without_end_lines(), at_end_, host_);
  const Block block = has_codec_ ? cut() : Block{};
  if (pending_.size() == before && block.messages.empty() && !at_end_) return {};

  pending_ = carried_.assign(pending_);
  room_ = {};
  return block;
}

bool Reader::fill() {
  if (room_.empty()) {
    // Doubling keeps the copying of a long message in proportion to its size.
    const std::span<char> buffer =
        host_.arena().allocate<char>(std::max(block_size, 2 * pending_.size()));
    std::ranges::copy(pending_, buffer.begin());
    pending_ = {buffer.data(), pending_.size()};
    room_ = buffer.subspan(pending_.size());
  }
  const std::optional<size_t> size = input_.read(room_.first(std::min(room_.size(), block_size)));
  if (!size) return false;
  at_end_ = *size == 0;
  digest_.add({room_.data(), *size});
  reached_.bytes += *size;
  pending_ = {pending_.data(), pending_.size() + *size};
  room_ = room_.subspan(*size);
  if (size_ > 0) host_.progress(reached_.bytes, std::max(size_, reached_.bytes));
  return true;
}

void Reader::drop_start_lines() {
  while (dropped_lines_ < options_.ignored_start_lines && !pending_.empty()) {
    const size_t end = pending_.find('\n');
    if (end != std::string_view::npos) ++dropped_lines_;
    pending_.remove_prefix(std::min(end, pending_.size() - 1) + 1);
  }
}

/// Any line may turn out to be among the last, until enough others have followed it.
std::string_view Reader::without_end_lines() const {
  std::string_view kept = pending_;
  for (uint64_t line = 0; line < options_.ignored_end_lines && !kept.empty(); ++line) {
    kept.remove_suffix(1);
    kept = kept.substr(0, kept.rfind('\n') + 1);
  }
  if (pending_.size() - kept.size() > most_pending_) {
    throw oort::Error("the lines that ignoreEndLines holds back are larger than maxMessageBytes");
  }
  return kept;
}

Reader::Block Reader::cut() {
  const oort_split split =
      oort::within(input_.name(), [&] { return host_.split(without_end_lines(), at_end_); });
  pending_.remove_prefix(split.consumed);

  std::span<oort_message> messages(split.messages, split.count);
  if (at_end_ && !messages.empty()) {
    // A message with no line is the whole file, which any growth changes.
    const bool is_open = messages.back().payload.type == OORT_ERROR || messages.back().line == 0;
    reached_.ending = is_open ? Position::Ending::unfinished : Position::Ending::end_of_file;
  }
  const uint64_t to_skip = done_ - std::min(done_, reached_.messages);
  reached_.messages += messages.size();
  messages = messages.subspan(std::min<uint64_t>(to_skip, messages.size()));

  const oort::Arena arena = host_.arena();
  const oort::Value meta = arena.object({{arena.copy("file"), arena.string(input_.name())}});
  for (oort_message& message : messages) {
    message.meta = meta;
    message.line += dropped_lines_;
  }
  return {messages, split.layout};
}

std::optional<Position> Reader::position(size_t unsent) const {
  if (reached_.messages < done_ && !at_end_) return {};
  return Position{reached_.bytes, digest_.value(), reached_.messages - unsent,
                  unsent == 0 ? reached_.ending : Position::Ending::itself};
}

}  // namespace file
