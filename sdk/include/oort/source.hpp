// Writing a source. abi/source.h has the contract of each call.
//
//   class MySource {
//    public:
//     MySource(Config config, oort::SourceHost host);
//     uint32_t flags() const;
//     void connect(std::string_view position);
//     void disconnect();
//     void resume();
//     void done(uint64_t token);               // If the peer takes acknowledgements.
//     void retire(std::string_view position);  // If the peer holds anything for it.
//   };
//
// An exception from any of them takes the link down.
#pragma once

#include <span>

#include "oort/abi/source.h"
#include "oort/detail/linked.hpp"

namespace oort {

struct Input {
  std::span<const oort_message> messages{};
  Value layout{};
  std::string_view origin{};
  std::string_view position{};
  uint64_t token = 0;
};

class SourceHost : public Link {
 public:
  explicit SourceHost(const oort_host* host)
      : Link(host), table_(&service<oort_source_host>(OORT_SOURCE_HOST_1)) {}

  /// Where the messages of the next `push` are built.
  [[nodiscard]] Arena arena() const { return Arena(table_->arena(abi())); }

  /// Whether the host has room for more. If not, wait for `resume`.
  [[nodiscard]] bool push(const Input& input) const {
    const oort_input pushed{{input.messages.data(), input.messages.size(), input.layout},
                            lend(input.origin),
                            lend(input.position),
                            input.token};
    return table_->push(abi(), &pushed);
  }
  void end() const { table_->end(abi()); }
  void progress(uint64_t bytes_read, uint64_t bytes_in_all) const {
    table_->progress(abi(), bytes_read, bytes_in_all);
  }

  void use_codec(std::string_view name, const Value& settings) const {
    checked(
        [&](oort_error* error) { return table_->use_codec(abi(), lend(name), &settings, error); });
  }
  /// `bytes` must lie in `arena()`.
  [[nodiscard]] oort_split split(std::string_view bytes, bool at_end) const {
    oort_split result{lend(bytes), at_end, arena().abi(), nullptr, 0, Value(), 0};
    checked([&](oort_error* error) { return table_->split(abi(), &result, error); });
    return result;
  }

 private:
  const oort_source_host* table_;
};

template <class T>
Component source(const char* name, const char* description = "") {
  using Self = detail::Linked<T, SourceHost>;
  static const oort_source table = [] {
    oort_source calls{};
    calls.flags = [](void* self) -> uint32_t { return Self::of(self).flags(); };
    calls.connect = [](void* self, oort_string position) {
      Self::attempt(self, [&](T& source) { source.connect(view(position)); });
    };
    calls.disconnect = [](void* self) { Self::attempt(self, std::mem_fn(&T::disconnect)); };
    calls.resume = [](void* self) { Self::attempt(self, std::mem_fn(&T::resume)); };
    calls.done = []([[maybe_unused]] void* self, [[maybe_unused]] uint64_t token) {
      if constexpr (requires { &T::done; }) {
        Self::attempt(self, [&](T& source) { source.done(token); });
      }
    };
    if constexpr (requires { &T::retire; }) {
      calls.retire = [](void* self, oort_string position) {
        Self::attempt(self, [&](T& source) { source.retire(view(position)); });
      };
    }
    return calls;
  }();
  return Self::describe(name, description, {OORT_SOURCE_1, &table});
}

}  // namespace oort
