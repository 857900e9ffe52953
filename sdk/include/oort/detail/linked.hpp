#pragma once

#include <memory>

#include "oort/link.hpp"
#include "oort/plugin.hpp"

namespace oort::detail {

/// A source or sink beside its link, so that a call that throws can take the link down.
template <class T, class HostHandle>
class Linked {
 public:
  Linked(const oort_host* host, const oort_value* settings) : link_(host) {
    if constexpr (Configured<T>) {
      inner_.reset(construct<T, HostHandle>(host, read_settings<T>(settings)));
    } else {
      inner_.reset(construct<T, HostHandle>(host));
    }
  }

  static T& of(void* self) { return *instance<Linked>(self).inner_; }

  template <class Call>
  static void attempt(void* self, Call call) {
    instance<Linked>(self).link_.attempt([&] { call(of(self)); });
  }

  static Component describe(const char* name, const char* description, oort_interface role) {
    Component result = component<T, HostHandle>(name, description, role);
    result.declared.create = [](const oort_host* host, const oort_value* settings, void** made,
                                oort_error* error) {
      return guard(error, [&] { *made = new Linked(host, settings); });
    };
    result.declared.destroy = [](void* self) { delete static_cast<Linked*>(self); };
    return result;
  }

 private:
  Link link_;
  std::unique_ptr<T> inner_;
};

}  // namespace oort::detail
