#pragma once

#include "../array/distinct.hpp"
#include "oort/results.hpp"

namespace oort::object {

/// Builds an object in an arena. A repeated key keeps its first place and takes its last value.
class ObjectBuilder {
 public:
  /// For at most `capacity` keys.
  ObjectBuilder(size_t capacity, Arena arena)
      : keys_(capacity, arena), members_(arena.allocate<Member>(capacity)) {}

  /// Throws unless the key is text.
  void set(const Value& key, const Value& content) {
    if (!key.is_string()) throw Error("a key must be text, not " + describe(key));
    members_[keys_.add(key)] = {key.text(), or_null(content)};
  }

  [[nodiscard]] Value finish() const { return Value::object(members_.first(keys_.items().size())); }

 private:
  Distinct keys_;
  std::span<Member> members_;
};

}  // namespace oort::object
