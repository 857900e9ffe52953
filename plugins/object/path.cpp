#include "path.hpp"

#include <algorithm>

#include "path_parser.hpp"

namespace oort::object {
namespace {

using Visitor = Path::Visitor;

void for_each_child(const Value& value, Visitor visitor) {
  if (value.is_array()) {
    for (const Value& item : value.items()) visitor(item);
  } else if (value.is_object()) {
    for (const Member& member : value.members()) visitor(member.value);
  }
}

Value child(const Value& value, const Key& key) {
  if (const auto* name = std::get_if<std::string>(&key)) return value.find(*name);
  const int64_t index = std::get<int64_t>(key);
  if (value.is_object()) return value.find(std::to_string(index));
  const int64_t size = value.is_array() ? value.size : 0;
  return index >= size || index < -size ? Value() : value.items()[index < 0 ? size + index : index];
}

/// Takes one step from a value.
struct Stepper {
  void operator()(const Keys& step) const {
    for (const Key& key : step.keys) {
      if (const Value found = child(value, key); !found.is_missing()) next(found);
    }
  }

  void operator()(const Children& step) const {
    for_each_child(value, [&](const Value& each) {
      if (!step.filter || passes(step.filter(root, each))) next(each);
    });
  }

  void operator()(const Slice& slice) const {
    const int64_t size = value.is_array() ? value.size : 0;
    const auto within = [&](int64_t index) {
      return std::clamp<int64_t>(index < 0 ? size + index : index, 0, size);
    };
    const int64_t start = within(slice.start.value_or(0));
    const int64_t end = within(slice.end.value_or(size));
    const int64_t step = std::clamp(slice.step, -size, size);
    for (int64_t index = step < 0 ? end - 1 : start; index >= start && index < end; index += step) {
      next(value.items()[index]);
    }
  }

  void operator()(Descendants step) const {
    next(value);
    for_each_child(value, [&](const Value& each) { Stepper{root, each, next}(step); });
  }

  const Value& root;
  const Value& value;
  Visitor next;
};

void walk(std::span<const Step> steps, const Value& root, const Value& value, Visitor visitor) {
  if (steps.empty()) return visitor(value);
  const auto go_on = [&](const Value& each) { walk(steps.subspan(1), root, each, visitor); };
  std::visit(Stepper{root, value, go_on}, steps.front());
}

}  // namespace

Path::Path(std::string_view text) : steps_(parse_path(text)) {}

bool Path::is_definite() const {
  return std::ranges::all_of(steps_, [](const Step& step) {
    const auto* keys = std::get_if<Keys>(&step);
    return keys != nullptr && keys->keys.size() == 1;
  });
}

void Path::visit(const Value& root, const Value& start, Visitor visitor) const {
  walk(steps_, root, start, visitor);
}

Value Path::first(const Value& root, const Value& start) const {
  Value found;
  visit(root, start, [&](const Value& match) {
    if (found.is_missing()) found = match;
  });
  return found;
}

bool passes(const Value& value) {
  if (value.is_bool()) return value.is_true();
  return value.is_number() ? value.number() != 0 : !value.is_null();
}

}  // namespace oort::object
