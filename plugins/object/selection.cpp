#include "selection.hpp"

#include "oort/results.hpp"

namespace oort::object {
namespace {

using Keys = std::span<const std::string_view>;

Keys sorted_keys(Items arguments, Arena arena) {
  const auto items_of = [](const Value& value) {
    return value.is_array() ? value.items() : Items(&value, 1);
  };
  size_t count = 0;
  for (const Value& argument : arguments) count += items_of(argument).size();
  const std::span<std::string_view> keys = arena.allocate<std::string_view>(count);
  auto end = keys.begin();
  for (const Value& argument : arguments) {
    for (const Value& key : items_of(argument)) {
      if (!key.is_null()) *end++ = text_of(key, arena);
    }
  }
  std::sort(keys.begin(), end);
  return {keys.begin(), end};
}

/// Of sorted paths that agree up to `offset`, those that go on with `part`.
Keys continuing(Keys paths, size_t offset, std::string_view part) {
  const auto found = std::ranges::equal_range(
      paths, part, {}, [&](std::string_view path) { return path.substr(offset, part.size()); });
  return {found.begin(), found.end()};
}

/// The paths name members from `offset` on.
Members pick_paths(Members members, Keys paths, size_t offset, Arena arena) {
  const std::span<Member> picked = arena.allocate<Member>(members.size());
  size_t count = 0;
  for (const Member& member : members) {
    const Keys named = continuing(paths, offset, member.name());
    const size_t end = offset + member.key.size;
    if (named.empty()) continue;
    if (named.front().size() == end) {
      picked[count++] = member;
    } else if (const Value content = member.value; content.is_object()) {
      const Members inner =
          pick_paths(content.members(), continuing(named, end, "."), end + 1, arena);
      if (!inner.empty()) picked[count++] = {member.name(), Value::object(inner)};
    }
  }
  return picked.first(count);
}

}  // namespace

Value erase(NonEmpty<Members> members, NonEmpty<Value> keys, Arena arena) {
  const Keys unwanted = sorted_keys({static_cast<const Value*>(&keys), 1}, arena);
  const std::span<Member> kept = arena.allocate<Member>(members.size());
  const auto end = std::copy_if(
      members.begin(), members.end(), kept.begin(),
      [&](const Member& each) { return !std::ranges::binary_search(unwanted, each.name()); });
  return Value::object({kept.begin(), end});
}

Value pick(Members members, Rest<Value, 1> keys, Arena arena) {
  return Value::object(pick_paths(members, sorted_keys(keys, arena), 0, arena));
}

}  // namespace oort::object
