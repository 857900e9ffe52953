// The syntax tree. Nodes are immutable, so trees share them freely.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "oort/arena.hpp"
#include "sql/place.hpp"

namespace oort::sql {

struct Expression;
using ExpressionPtr = std::shared_ptr<const Expression>;
using Expressions = std::vector<ExpressionPtr>;

enum class Kind {
  literal,  // `value`
  column,   // `name`
  alias,    // A use of the select item `name`, which is operands[0]. Made by the planner.
  star,     // `*`, or `name.*`
  dot,      // operands[0].name: a source's column, or an object's member
  arrow,    // operands[0]->name
  index,    // operands[0][operands[1]]
  slice,    // operands[0][operands[1]:operands[2]]; a bound that is left out is NULL
  call,     // name(operands), with `distinct` and `over`
  choice,   // CASE: the subject if `has_subject`, pairs of WHEN and THEN, and last the ELSE
  negate,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  // The rest are conditions.
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  in_list,   // operands[0] IN (the others)
  in_array,  // operands[0] IN operands[1]
  between,
  like,
  is_null,
  logical_not,
  all,  // AND, of any number of operands
  any   // OR
};

constexpr bool is_condition(Kind kind) { return kind >= Kind::equal; }

struct SortKey {
  ExpressionPtr expression;
  bool descending = false;
};

struct Over {
  Expressions partition;
  std::vector<SortKey> order;
  ExpressionPtr when;
};

struct Expression {
  Kind kind = Kind::literal;
  Place place{};
  std::string name{};
  Expressions operands{};
  OwnedValue value{};
  bool distinct = false;
  bool has_subject = false;
  std::optional<Over> over{};
  int height = 1;
};

struct SelectItem {
  ExpressionPtr expression;
  std::string alias{};
  bool invisible = false;
  std::vector<std::string> except{};  // For a star.
  std::vector<SelectItem> replace{};  // For a star.
};

struct Window {
  enum class Type { tumbling, hopping, sliding, session, count, state };

  Type type = Type::tumbling;
  Place place{};
  int64_t length = 0;  // In ms, or in rows.
  /// The hop, the delay of a sliding window, the gap of a session, or the step in rows.
  int64_t interval = 0;
  Expressions conditions{};  // Of a state window.
  ExpressionPtr filter{};
  Over over{};
};

struct Select;

struct Relation {
  /// What expressions call it.
  [[nodiscard]] const std::string& label() const { return alias.empty() ? name : alias; }

  Place place{};
  std::string name{};
  std::string alias{};
  std::shared_ptr<const Select> subquery{};
};

struct Join {
  enum class Type { inner, left, right, full, cross };

  Type type = Type::inner;
  Relation relation;
  ExpressionPtr on;
};

struct Select {
  bool explain = false;
  std::vector<SelectItem> items;
  Relation from;
  std::vector<Join> joins;
  ExpressionPtr where;
  Expressions group_by;
  std::optional<Window> window;
  ExpressionPtr having;
  std::vector<SortKey> order_by;
  std::optional<int64_t> limit;
};

/// A column, or a part of one. An ARRAY has one part, and a STRUCT one for each member.
struct ColumnDefinition {
  std::string name;
  oort_type type = OORT_MISSING;
  std::vector<ColumnDefinition> parts;
  OwnedValue fallback;
};

struct CreateStream {
  Place place;
  std::string name;
  bool is_table = false;
  std::vector<ColumnDefinition> columns;
  /// Under the names that a graph's source node has for them, such as "confKey".
  std::vector<std::pair<std::string, std::string>> options;
};

using Statement = std::variant<Select, CreateStream>;

/// Calls `visit` for each operand, those of OVER included.
template <class Visit>
void for_each_part(const Expression& expression, Visit visit) {
  for (const ExpressionPtr& operand : expression.operands) visit(operand);
  if (!expression.over) return;
  for (const ExpressionPtr& key : expression.over->partition) visit(key);
  for (const SortKey& key : expression.over->order) visit(key.expression);
  if (expression.over->when) visit(expression.over->when);
}

/// Finishes a node. Throws if that makes the tree too deep to walk safely.
ExpressionPtr make(Expression expression);

/// The expression as SQL.
std::string to_text(const Expression& expression);

}  // namespace oort::sql
