// JSON paths.
//
//   $                      the whole value; in a filter, @ is the item under test
//   .name  ["name"]  [2]   a member or an item; a negative index counts from the end
//   .*  [*]  [0,2]         every member or item; several
//   [1:5]  [1:5:2]         a half-open slice; a negative step goes backwards
//   ..name                 at any depth
//   [? @.n > 1]            those that pass a filter, made of paths, literals, parentheses and
//                          ! * / % + - == != < <= > >= =~ !~ && ||
#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "oort/value.hpp"

namespace oort::object {

/// Part of a filter. It gives MISSING where it has no value.
using Expression = std::function<Value(const Value& root, const Value& current)>;

using Key = std::variant<std::string, int64_t>;

struct Keys {
  std::vector<Key> keys;
};
struct Children {
  Expression filter;  // Empty for all of them.
};
struct Slice {
  std::optional<int64_t> start;
  std::optional<int64_t> end;
  int64_t step = 1;
};
/// The value itself, and all within it.
struct Descendants {};

using Step = std::variant<Keys, Children, Slice, Descendants>;

class Path {
 public:
  using Visitor = absl::FunctionRef<void(const Value&)>;

  /// Throws if the text is not a path.
  explicit Path(std::string_view text);
  explicit Path(std::vector<Step> steps) : steps_(std::move(steps)) {}

  /// Whether it can match one value at most.
  [[nodiscard]] bool is_definite() const;

  /// Visits what it matches from `start`. `root` is what $ stands for in filters.
  void visit(const Value& root, const Value& start, Visitor visitor) const;

  /// MISSING if there is no match.
  [[nodiscard]] Value first(const Value& root, const Value& start) const;

 private:
  std::vector<Step> steps_;
};

/// Anything passes a filter but MISSING, null, false and 0.
bool passes(const Value& value);

}  // namespace oort::object
