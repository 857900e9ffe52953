// Turns components into a plugin:
//
//   OORT_PLUGIN("zmq", "1.0.0", oort::source<ZmqSource>("zmq", "Subscribes to a publisher"), ...);
//
// A component's class is constructed from its Config if it declares settings, and then from a
// host handle if it takes one. A class with `state_version`, `void save(Packer&) const` and
// `void restore(Unpacker&, uint32_t version)` has its state kept.
#pragma once

#include <concepts>
#include <vector>

#include "oort/abi/plugin.h"
#include "oort/abi/state.h"
#include "oort/host.hpp"
#include "oort/pack.hpp"
#include "oort/settings.hpp"

namespace oort {

/// A source, sink, codec or function, as oort::source() and its like describe it.
struct Component {
  /// Gives it other names, as "a|b".
  [[nodiscard]] Component also(const char* aliases) && {
    declared.aliases = aliases;
    return std::move(*this);
  }

  oort_component declared;
  std::vector<oort_interface> interfaces;
  std::shared_ptr<const void> table;  // Owns a table that is not static.
};

namespace detail {

template <class T>
concept Configured = requires { T::settings; };

template <class T>
concept Stateful = requires { T::state_version; };

template <class T, class HostHandle, class... Config>
T* construct(const oort_host* host, Config&&... config) {
  if constexpr (std::constructible_from<T, Config..., HostHandle> && !std::is_aggregate_v<T>) {
    return new T(std::forward<Config>(config)..., HostHandle(host));
  } else {
    return new T(std::forward<Config>(config)...);
  }
}

template <class T>
T& instance(void* pointer) {
  return *static_cast<T*>(pointer);
}

template <Stateful T>
constexpr oort_state state_table{
    T::state_version,
    [](void* self, oort_arena* arena) {
      Packer out{Arena(arena)};
      instance<T>(self).save(out);
      return lend(out.finish());
    },
    [](void* self, uint32_t version, oort_string bytes, oort_error* error) {
      return guard(error, [&] {
        OwnedArena scratch;
        Unpacker in(view(bytes), scratch);
        instance<T>(self).restore(in, version);
      });
    }};

/// A component whose instances are T.
template <class T, class HostHandle>
Component component(const char* name, const char* description, oort_interface role) {
  Component result{{}, {role}, {}};
  result.declared.name = name;
  result.declared.description = description;
  result.declared.create = [](const oort_host* host, [[maybe_unused]] const oort_value* settings,
                              void** made, oort_error* error) {
    return guard(error, [&] {
      if constexpr (Configured<T>) {
        *made = construct<T, HostHandle>(host, read_settings<T>(settings));
      } else {
        *made = construct<T, HostHandle>(host);
      }
    });
  };
  result.declared.destroy = [](void* self) { delete static_cast<T*>(self); };
  if constexpr (Configured<T>) {
    result.declared.settings = declared_settings<T>().data();
    result.declared.setting_count = declared_settings<T>().size();
  }
  if constexpr (Stateful<T>) result.interfaces.push_back({OORT_STATE_1, &state_table<T>});
  return result;
}

class Manifest {
 public:
  /// Each part is a Component, or a vector of them.
  template <class... Parts>
  Manifest(const char* name, const char* version, Parts... parts) {
    (add(std::move(parts)), ...);
    plugin_ = {OORT_ABI_MAJOR, OORT_ABI_MINOR, name, version, declared_.data(), declared_.size()};
  }

  [[nodiscard]] const oort_plugin* abi() const { return &plugin_; }

 private:
  void add(Component part) {
    part.declared.interfaces = part.interfaces.data();
    part.declared.interface_count = part.interfaces.size();
    declared_.push_back(part.declared);
    parts_.push_back(std::move(part));
  }
  void add(std::vector<Component> parts) {
    for (Component& part : parts) add(std::move(part));
  }

  std::vector<Component> parts_;
  std::vector<oort_component> declared_;
  oort_plugin plugin_{};
};

}  // namespace detail
}  // namespace oort

#define OORT_PLUGIN(name, version, ...)                                                      \
  extern "C" __attribute__((visibility("default"))) const oort_plugin* oort_plugin_entry() { \
    static const oort::detail::Manifest manifest(name, version, __VA_ARGS__);                \
    return manifest.abi();                                                                   \
  }                                                                                          \
  static_assert(true)
