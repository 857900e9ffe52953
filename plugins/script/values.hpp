#pragma once

#include <js/RootingAPI.h>
#include <js/Value.h>

#include "oort/host.hpp"

namespace script {

/// Copies values into and out of a script, so that what it leaves alone comes back the same.
/// Each call throws Aborted if the engine fails. A JS::Value that is returned must be rooted at
/// once.
class Values {
 public:
  Values(JSContext* context, oort::Calendar calendar, size_t largest_result);

  /// Call it whenever the context has new globals.
  void renew();

  [[nodiscard]] JS::Value to_script(const oort::Value& value) const;
  /// Throws an Error if it is too large or too deep, or holds something that is not data.
  [[nodiscard]] oort::Value from_script(JS::HandleValue value, oort::Arena arena) const;

 private:
  class Reader;

  [[nodiscard]] JSObject* make_array(std::span<const oort::Value> items) const;
  [[nodiscard]] JSObject* make_object(std::span<const oort::Member> members) const;
  [[nodiscard]] JSObject* make_date(const oort::Value& time) const;
  [[nodiscard]] oort::Value read_date(JS::HandleObject date) const;

  JSContext* context_;
  oort::Calendar calendar_;
  size_t largest_result_;
  /// A Date has neither microseconds nor an offset. This WeakMap has them for each that was made.
  JS::PersistentRootedObject exact_times_;
};

}  // namespace script
