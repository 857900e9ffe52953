// The registry, and the functions of logic and collections.
#include "template/functions.hpp"

#include <array>

#include "base/fail.hpp"
#include "oort/compare.hpp"
#include "template/printing.hpp"

namespace oort::templates {
namespace {

std::partial_ordering order_of(const Value& left, const Value& right) {
  const auto order = compare(left, right);
  if (order == std::partial_ordering::unordered)
    fail("cannot compare {} with {}", left.type_name(), right.type_name());
  return order;
}

template <bool (*holds)(std::partial_ordering) noexcept>
Value comparison(const Setting& /*setting*/, Arguments arguments) {
  return Value::boolean(holds(order_of(arguments[0], arguments[1])));
}

Value equals_any(const Setting& /*setting*/, Arguments arguments) {
  return Value::boolean(std::ranges::any_of(arguments.subspan(1), [&](const Value& other) {
    return arguments[0].is_null() || other.is_null() ? same(arguments[0], other)
                                                     : std::is_eq(order_of(arguments[0], other));
  }));
}

Value index(const Setting& /*setting*/, Arguments arguments) {
  Value value = arguments[0];
  for (const Value& key : arguments.subspan(1)) {
    const auto place = whole_number(key);
    if (value.is_object() && key.is_string()) {
      value = value.find(key.text());
    } else if (!value.is_array() || !place) {
      fail("cannot index {} by {}", value.type_name(), key.type_name());
    } else if (*place < 0 || *place >= value.size) {
      fail("{} is outside an array of {}", *place, value.size);
    } else {
      value = value.items()[*place];
    }
  }
  return value;
}

int depth_of(const Value& value) {
  int deepest = 0;
  for (const Value& item : value.is_array() ? value.items() : Arguments())
    deepest = std::max(deepest, depth_of(item));
  for (const Member& member : value.is_object() ? value.members() : std::span<const Member>())
    deepest = std::max(deepest, depth_of(member.value));
  return deepest + 1;
}

/// A loop that wraps a value in itself must meet the limits on depth and size.
Value made(const Setting& setting, const Value& value) {
  if (depth_of(value) > OORT_MAX_NESTING) fail("the result is nested too deeply");
  setting.check_size(to_json(value).size());
  return value;
}

Value dictionary(const Setting& setting, Arguments arguments) {
  std::vector<Member> members;
  for (size_t at = 0; at < arguments.size(); at += 2) {
    const std::string_view key = setting.text(printed(arguments[at], setting.arena)).text();
    std::erase_if(members, [&](const Member& each) { return each.name() == key; });
    members.emplace_back(key, at + 1 < arguments.size() ? arguments[at + 1] : Value::string(""));
  }
  return made(setting, setting.arena.object(members));
}

Arguments items_of(const Value& list) {
  if (!list.is_array()) fail("expected a list, not {}", list.type_name());
  return list.items();
}

using Context = const Setting&;

constexpr std::array logic{
    Function{"and", 1, many, [](Context, Arguments a) { return a.back(); }, false},
    Function{"or", 1, many, [](Context, Arguments a) { return a.back(); }, true},
    Function{"coalesce", 1, many, [](Context, Arguments) { return Value::null(); }, true},
    Function{"not", 1, 1, [](Context, Arguments a) { return Value::boolean(!is_truthy(a[0])); }},
    Function{"empty", 1, 1, [](Context, Arguments a) { return Value::boolean(!is_truthy(a[0])); }},
    Function{"default", 1, 2,
             [](Context, Arguments a) { return is_truthy(a.back()) ? a.back() : a[0]; }},
    Function{"ternary", 3, 3, [](Context, Arguments a) { return is_truthy(a[2]) ? a[0] : a[1]; }},
    Function{"eq", 2, many, &equals_any},
    Function{"ne", 2, 2,
             [](Context in, Arguments a) { return Value::boolean(!equals_any(in, a).is_true()); }},
    Function{"lt", 2, 2, &comparison<std::is_lt>},
    Function{"le", 2, 2, &comparison<std::is_lteq>},
    Function{"gt", 2, 2, &comparison<std::is_gt>},
    Function{"ge", 2, 2, &comparison<std::is_gteq>},
    Function{"index", 1, many, &index},
    Function{"len", 1, 1,
             [](Context, Arguments a) {
               if (a[0].type < OORT_STRING) fail("{} has no length", a[0].type_name());
               return Value::integer(a[0].size);
             }},
    Function{"list", 0, many, [](Context in, Arguments a) { return made(in, Value::array(a)); }},
    Function{"dict", 0, many, &dictionary},
    Function{"hasKey", 2, 2,
             [](Context in, Arguments a) {
               return Value::boolean(!a[0].find(printed(a[1], in.arena)).is_missing());
             }},
    Function{"get", 2, 2,
             [](Context in, Arguments a) {
               const Value found = a[0].find(printed(a[1], in.arena));
               return found.is_missing() ? Value::string("") : found;
             }},
    Function{"first", 1, 1,
             [](Context, Arguments a) {
               return items_of(a[0]).empty() ? Value() : a[0].items().front();
             }},
    Function{"last", 1, 1,
             [](Context, Arguments a) {
               return items_of(a[0]).empty() ? Value() : a[0].items().back();
             }},
    Function{"prop", 1, 1,
             [](Context in, Arguments a) {
               return in.surroundings.props.find(printed(a[0], in.arena));
             }},
};

auto families() { return std::array{logic_functions(), number_functions(), text_functions()}; }

}  // namespace

void Setting::check_size(size_t bytes) const {
  if (bytes > static_cast<size_t>(surroundings.max_message_bytes))
    fail("the text is over the limit of {} bytes", surroundings.max_message_bytes);
}

bool is_truthy(const Value& value) {
  if (value.is_number()) return value.number() != 0;
  return value.is_true() || value.is_time() || (value.type >= OORT_STRING && value.size > 0);
}

std::span<const Function> logic_functions() { return logic; }

const Function* find_function(std::string_view name) {
  for (const auto family : families()) {
    if (const auto found = std::ranges::find(family, name, &Function::name); found != family.end())
      return &*found;
  }
  return nullptr;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const auto family : families()) {
    for (const Function& each : family) names.emplace_back(each.name);
  }
  return names;
}

}  // namespace oort::templates
