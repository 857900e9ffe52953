#include "position.hpp"

#include "oort/pack.hpp"

namespace file {
namespace {

constexpr uint64_t version = 1;

}  // namespace

Position Position::load(std::string_view saved) {
  oort::OwnedArena scratch;
  oort::Unpacker in(saved, scratch);
  if (in.at_end() || in.count() != version) return {};
  return {in.count(), in.count(), in.count(), static_cast<Ending>(in.count())};
}

std::string Position::save() const {
  oort::OwnedArena scratch;
  oort::Packer out(scratch);
  for (const uint64_t number : {version, bytes, digest, messages, static_cast<uint64_t>(ending)}) {
    out.count(number);
  }
  return std::string(out.finish());
}

uint64_t Position::messages_done_in(const Descriptor& file) const {
  const uint64_t size = file.size();
  if (messages == 0 || size < bytes) return 0;
  Digest found;
  file.read_blocks(bytes, [&](std::string_view block) { found.add(block); });
  if (found.value() != digest) return 0;

  if (size == bytes || ending == Ending::itself) return messages;
  const bool line_goes_on = file.read_at(bytes - 1, 2).find_first_of("\r\n") == std::string::npos;
  return line_goes_on || ending == Ending::unfinished ? messages - 1 : messages;
}

}  // namespace file
