#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "oort/sink.hpp"
#include "output.hpp"

namespace file {

/// Shipments that are written together, sorted by where their messages go. It points into them.
class Group {
 public:
  struct Tickets {
    uint64_t first;
    uint64_t count;
  };

  /// What goes to one path under one preamble, in order.
  struct Part {
    std::string_view path;
    Records records;
    std::vector<Tickets> tickets{};
    oort::Delivery outcome{};
  };

  /// `path` is the configured one, and `path_setting` its place among a message's settings. With
  /// `coalesce`, payloads that lie side by side become one piece.
  Group(std::span<const oort::Shipment> shipments, std::string_view path, size_t path_setting,
        bool coalesce);

  [[nodiscard]] std::span<Part> parts() { return parts_; }

 private:
  Part& part_for(std::string_view path, std::string_view preamble);

  std::vector<Part> parts_;
  std::map<std::pair<std::string_view, std::string_view>, size_t> places_;
};

}  // namespace file
