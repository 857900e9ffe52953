#pragma once

#include <variant>
#include <vector>

#include "oort/link.hpp"

namespace memory {

class Sink;
class Source;

/// Where the sources and sinks of one host find each other, whether or not they are connected.
struct Exchange {
  Exchange(oort::Link /*link*/, std::monostate /*settings*/) {}

  static oort::Shared<Exchange> of(const oort::Link& user) {
    return user.share<Exchange>("", std::monostate());
  }

  std::vector<Source*> sources;
  std::vector<Sink*> sinks;  // Those that may still publish.
};

}  // namespace memory
