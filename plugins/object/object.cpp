#include "json_functions.hpp"
#include "object_builder.hpp"
#include "oort/function.hpp"
#include "selection.hpp"

namespace oort::object {
namespace {

constexpr const char* reading = R"([{"o":{"t":20,"h":45}}])";
constexpr const char* reading_itself = R"({"t":20,"h":45})";

/// An array of what `convert` makes of each member.
Value each_member(Members members, Arena arena, auto convert) {
  const std::span<Value> items = arena.allocate<Value>(members.size());
  std::ranges::transform(members, items.begin(), [&](const Member& member) {
    return convert(Value::string(member.name()), member.content());
  });
  return Value::array(items);
}

Value keys(NonEmpty<Members> members, Arena arena) {
  return each_member(members, arena, [](Value key, Value /*content*/) { return key; });
}

Value values(NonEmpty<Members> members, Arena arena) {
  return each_member(members, arena, [](Value /*key*/, Value content) { return content; });
}

Value pairs(NonEmpty<Members> members, Arena arena) {
  return each_member(members, arena, [&](Value key, Value content) {
    return arena.array(std::array{key, content});
  });
}

Value named_pairs(NonEmpty<Members> members, Arena arena) {
  return each_member(members, arena, [&](Value key, Value content) {
    return arena.object({{"key", key}, {"value", content}});
  });
}

Value extract(std::optional<Members> members) {
  return members ? Value::object(*members) : Value::error("argument 1 must be an object, not NULL");
}

struct Construct {
  static void bind(std::span<const oort_argument> arguments) {
    if (arguments.size() % 2 != 0) throw Error("needs a value after each key");
    OwnedArena scratch;
    ObjectBuilder trial(arguments.size(), scratch);
    for (size_t index = 0; index < arguments.size(); index += 2) {
      if (const Value key = arguments[index].constant; !key.is_null()) trial.set(key, {});
    }
  }

  Value operator()(Rest<> arguments, Arena arena) const {
    ObjectBuilder built(arguments.size() / 2, arena);
    for (size_t index = 0; index < arguments.size(); index += 2) {
      if (!arguments[index].is_null()) built.set(arguments[index], arguments[index + 1]);
    }
    return built.finish();
  }
};

Value from_keys_and_values(NonEmpty<Items> keys, NonEmpty<Items> values, Arena arena) {
  if (keys.size() != values.size()) throw Error("the keys and the values differ in number");
  ObjectBuilder built(keys.size(), arena);
  for (size_t index = 0; index < keys.size(); ++index) built.set(keys[index], values[index]);
  return built.finish();
}

Value from_pairs(NonEmpty<Items> pairs, Arena arena) {
  ObjectBuilder built(pairs.size(), arena);
  for (const Value& pair : pairs) {
    if (pair.is_null()) continue;
    if (!pair.is_array() || pair.size != 2) throw Error("each item must be [key, value]");
    built.set(pair.items()[0], pair.items()[1]);
  }
  return built.finish();
}

Value from_named_pairs(NonEmpty<Items> pairs, Arena arena) {
  ObjectBuilder built(pairs.size(), arena);
  for (const Value& pair : pairs) {
    const Value key = pair.find("key");
    const Value content = pair.find("value");
    if (key.is_missing() || content.is_missing() || pair.size != 2) {
      throw Error(R"(each item must be an object of just "key" and "value")");
    }
    built.set(key, content);
  }
  return built.finish();
}

Value concatenate(Rest<std::optional<Members>, 2> objects, Arena arena) {
  size_t count = 0;
  for (const std::optional<Members>& members : objects) count += members ? members->size() : 0;
  ObjectBuilder built(count, arena);
  for (const std::optional<Members>& members : objects) {
    for (const Member& member : members.value_or(Members())) {
      built.set(Value::string(member.name()), member.value);
    }
  }
  return built.finish();
}

std::vector<Component> taking_apart() {
  return {
      function({"object_size", "o", "The number of members", "object_size(o)", "2", reading},
               [](std::optional<Members> o) -> int64_t { return o ? std::ssize(*o) : 0; }),
      function<&keys>({"keys", "o", "The keys, as an array", "keys(o)", R"(["t","h"])", reading}),
      function<&values>(
          {"values", "o", "The values, as an array", "values(o)", "[20,45]", reading}),
      function<&pairs>({"items", "o", "An array of [key, value] pairs", "items(o)",
                        R"([["t",20],["h",45]])", reading}),
      function<&named_pairs>({"obj_to_kvpair_array", "o", "An array of {key, value} objects",
                              "obj_to_kvpair_array(o)",
                              R"([{"key":"t","value":20},{"key":"h","value":45}])", reading}),
      function<&erase>({"erase", "o, key", "The object without a key, or an array of keys",
                        R"(erase(o, "h"))", R"({"t":20})", reading}),
      function<&pick>({"object_pick", "o, key, ...",
                       "Just these keys, or an array of keys; a.b is b within a",
                       R"(object_pick(o, "pos.x"))", R"({"pos":{"x":1}})",
                       R"([{"o":{"t":20,"pos":{"x":1,"y":2}}}])"}),
      function<&extract>({"extract", "o", "A column for each member", "extract(o)", reading_itself,
                          reading, OORT_FUNCTION_YIELDS_COLUMNS}),
  };
}

std::vector<Component> putting_together() {
  return {
      function<Construct>({"object_construct", "key, value, ...",
                           "An object of these members, without those whose key is NULL",
                           R"(object_construct("t", 20, "h", 45))", reading_itself}),
      function<&from_keys_and_values>({"object", "keys, values", "An object from two arrays",
                                       "object(k, v)", reading_itself,
                                       R"([{"k":["t","h"],"v":[20,45]}])"}),
      function<&from_pairs>({"zip", "pairs", "An object from an array of [key, value] pairs",
                             "zip(a)", reading_itself, R"([{"a":[["t",20],["h",45]]}])"}),
      function<&from_named_pairs>(
          {"kvpair_array_to_obj", "pairs", "An object from an array of {key, value} objects",
           "kvpair_array_to_obj(a)", R"({"t":20})", R"([{"a":[{"key":"t","value":20}]}])"}),
      function<&concatenate>({"object_concat", "o, p, ...",
                              "The members of all the objects; a later one replaces an earlier",
                              "object_concat(o, p)", reading_itself,
                              R"([{"o":{"t":19},"p":{"t":20,"h":45}}])"}),
  };
}

}  // namespace
}  // namespace oort::object

OORT_PLUGIN("object", OORT_VERSION, oort::object::taking_apart(), oort::object::putting_together(),
            oort::object::json_functions());
