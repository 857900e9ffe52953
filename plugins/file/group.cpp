#include "group.hpp"

namespace file {
namespace {

void add_payload(std::vector<std::string_view>& pieces, std::string_view payload, bool coalesce) {
  if (coalesce && !pieces.empty() && pieces.back().end() == payload.begin()) {
    pieces.back() = {pieces.back().begin(), payload.end()};
  } else {
    pieces.push_back(payload);
  }
}

void add_ticket(std::vector<Group::Tickets>& runs, uint64_t ticket) {
  if (runs.empty() || runs.back().first + runs.back().count != ticket) runs.push_back({ticket, 0});
  ++runs.back().count;
}

}  // namespace

Group::Group(std::span<const oort::Shipment> shipments, std::string_view path, size_t path_setting,
             bool coalesce) {
  for (const oort::Shipment& shipment : shipments) {
    Part* part = nullptr;
    uint64_t ticket = shipment.ticket;
    for (const oort::Message& message : shipment.messages) {
      const std::string_view wanted = message.setting(path_setting, path);
      if (part == nullptr || part->path.data() != wanted.data() ||
          part->path.size() != wanted.size()) {
        part = &part_for(wanted, shipment.preamble);
      }
      add_payload(part->records.pieces, message.text(), coalesce);
      add_ticket(part->tickets, ticket++);
    }
  }
}

Group::Part& Group::part_for(std::string_view path, std::string_view preamble) {
  const auto [place, is_new] = places_.try_emplace({path, preamble}, parts_.size());
  if (is_new) parts_.push_back({path, {preamble, {}}});
  return parts_[place->second];
}

}  // namespace file
