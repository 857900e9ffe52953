#include "sql/parser.hpp"

#include "sql/grammar.hpp"

namespace oort::sql {
namespace {

template <class Production>
auto parse_whole(std::string_view text, Production production) {
  Cursor in(text);
  auto result = production(in);
  in.accept(";");
  if (in.peek().type != Token::Type::end) in.unexpected("nothing more");
  return result;
}

std::vector<Statement> script(Cursor& in) {
  std::vector<Statement> statements;
  do {
    if (in.is("CREATE")) {
      statements.emplace_back(grammar::create(in));
    } else {
      statements.emplace_back(grammar::select(in));
    }
  } while (in.accept(";") && in.peek().type != Token::Type::end);
  return statements;
}

}  // namespace

std::vector<Statement> parse_script(std::string_view text) { return parse_whole(text, script); }

Select parse_select(std::string_view text) { return parse_whole(text, grammar::select); }

CreateStream parse_create(std::string_view text) { return parse_whole(text, grammar::create); }

ExpressionPtr parse_expression(std::string_view text) {
  return parse_whole(text, grammar::expression);
}

SelectItem parse_select_item(std::string_view text) {
  return parse_whole(text, grammar::select_item);
}

}  // namespace oort::sql
