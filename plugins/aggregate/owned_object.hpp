#pragma once

#include <map>
#include <string>
#include <vector>

#include "oort/arena.hpp"
#include "oort/parameters.hpp"

namespace oort {

/// An object that owns its members, and grows. Replacing a member frees the old one.
class OwnedObject {
 public:
  OwnedObject() = default;
  OwnedObject(OwnedObject&&) = default;
  OwnedObject& operator=(OwnedObject&&) = default;

  /// Missing if there is no such member.
  [[nodiscard]] Value find(std::string_view key) const {
    const auto found = entries_.find(key);
    return found != entries_.end() ? *found->second.content : Value();
  }

  void set(std::string_view key, const Value& content) {
    auto found = entries_.find(key);
    if (found == entries_.end()) {
      found = entries_.emplace(key, Entry{members_.size(), {}}).first;
      members_.emplace_back(found->first, Value());
    }
    Entry& entry = found->second;
    entry.content.assign(content);
    members_[entry.place].value = *entry.content;
  }

  void merge(Members members) {
    for (const Member& member : members) set(member.name(), member.value);
  }

  /// Its members are in order of first appearance. It is valid until the next change.
  [[nodiscard]] Value value() const { return Value::object(members_); }

 private:
  struct Entry {
    size_t place;
    OwnedValue content;
  };

  std::map<std::string, Entry, std::less<>> entries_;
  std::vector<Member> members_;
};

}  // namespace oort
