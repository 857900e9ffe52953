#include <array>

#include "sql/grammar.hpp"

namespace oort::sql::grammar {
namespace {

template <class Parse>
auto parenthesised_list(Cursor& in, Parse parse) {
  in.expect("(");
  auto items = in.list(parse);
  in.expect(")");
  return items;
}

SelectItem replacement(Cursor& in) {
  SelectItem item{expression(in)};
  in.expect("AS");
  item.alias = in.name("a column");
  return item;
}

Relation relation(Cursor& in) {
  Relation result{in.place()};
  if (in.accept("(")) {
    result.subquery = std::make_shared<const Select>(in.nested([&] { return select(in); }));
    in.expect(")");
    in.expect("AS");
    result.name = in.name("a name for the subquery");
    return result;
  }
  result.name = in.name("a stream");
  if (in.accept("AS")) result.alias = in.name("a name");
  return result;
}

std::optional<Join::Type> join_type(Cursor& in) {
  using enum Join::Type;
  constexpr std::array<std::pair<std::string_view, Join::Type>, 5> types{
      {{"INNER", inner}, {"LEFT", left}, {"RIGHT", right}, {"FULL", full}, {"CROSS", cross}}};
  if (in.accept("JOIN")) return inner;
  for (const auto& [keyword, type] : types) {
    if (!in.accept(keyword)) continue;
    if (type != inner && type != cross) in.accept("OUTER");
    in.expect("JOIN");
    return type;
  }
  return {};
}

Join join(Cursor& in, Join::Type type) {
  Join result{type, relation(in), nullptr};
  const Place place = in.place();
  if (in.accept("ON")) {
    if (type == Join::Type::cross) place.fail("a CROSS JOIN takes no ON");
    result.on = expression(in);
  }
  return result;
}

void group_by(Cursor& in, Select& select) {
  in.expect("BY");
  do {
    const Place place = in.place();
    if (auto found = window(in)) {
      if (select.window) place.fail("a rule can have only one window");
      select.window = std::move(found);
    } else {
      select.group_by.push_back(expression(in));
    }
  } while (in.accept(","));
}

}  // namespace

SelectItem select_item(Cursor& in) {
  SelectItem item{expression(in)};
  if (item.expression->kind == Kind::star) {
    while (true) {
      if (item.except.empty() && in.accept("EXCEPT")) {
        item.except = parenthesised_list(in, [&] { return in.name("a column"); });
      } else if (item.replace.empty() && in.accept("REPLACE")) {
        item.replace = parenthesised_list(in, [&] { return replacement(in); });
      } else {
        return item;
      }
    }
  }
  if (in.accept("AS")) item.alias = in.name("a name");
  item.invisible = in.accept("INVISIBLE");
  return item;
}

Select select(Cursor& in) {
  Select result;
  result.explain = in.accept("EXPLAIN");
  in.expect("SELECT");
  if (in.is("DISTINCT") && in.is_name(1))
    in.place().fail("there is no SELECT DISTINCT; group by the columns in a window");
  result.items = in.list([&] { return select_item(in); });
  if (in.is_name() && (in.is("FROM", 1) || in.is(",", 1)))
    in.place().fail("an alias needs AS before it");
  in.expect("FROM");
  result.from = relation(in);
  while (const auto type = join_type(in)) result.joins.push_back(join(in, *type));
  if (in.accept("WHERE")) result.where = expression(in);
  if (in.accept("GROUP")) group_by(in, result);
  if (in.accept("HAVING")) result.having = expression(in);
  if (in.accept("ORDER")) {
    in.expect("BY");
    result.order_by = in.list([&] { return sort_key(in); });
  }
  if (in.accept("LIMIT")) result.limit = in.integer("the limit", 0);
  return result;
}

}  // namespace oort::sql::grammar
