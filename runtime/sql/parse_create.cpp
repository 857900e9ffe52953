#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sql/grammar.hpp"

namespace oort::sql::grammar {
namespace {

std::vector<ColumnDefinition> columns(Cursor& in);

void type(Cursor& in, ColumnDefinition& column) {
  constexpr std::array<std::pair<std::string_view, oort_type>, 8> types{{{"BIGINT", OORT_INT},
                                                                         {"FLOAT", OORT_FLOAT},
                                                                         {"STRING", OORT_STRING},
                                                                         {"BOOLEAN", OORT_BOOL},
                                                                         {"DATETIME", OORT_TIME},
                                                                         {"BYTEA", OORT_BYTES},
                                                                         {"ARRAY", OORT_ARRAY},
                                                                         {"STRUCT", OORT_OBJECT}}};
  const auto* found =
      std::ranges::find_if(types, [&](const auto& each) { return in.accept(each.first); });
  if (found == types.end()) {
    in.unexpected("a type: BIGINT, FLOAT, STRING, BOOLEAN, DATETIME, BYTEA, ARRAY or STRUCT");
  }
  column.type = found->second;
  if (column.type == OORT_OBJECT) column.parts = in.nested([&] { return columns(in); });
  if (column.type == OORT_OBJECT && column.parts.empty()) in.place().fail("a STRUCT needs members");
  if (column.type != OORT_ARRAY) return;
  in.expect("(");
  column.parts.push_back(in.nested([&] {
    ColumnDefinition item;
    type(in, item);
    return item;
  }));
  in.expect(")");
}

OwnedValue fallback(Cursor& in, oort_type type) {
  const Place place = in.place();
  const ExpressionPtr literal = expression(in);
  const Value& value = *literal->value;
  if (type == OORT_FLOAT && value.is_number()) return OwnedValue(Value::real(value.number()));
  if (value.type != type) place.fail("a default must be a literal of the column's type");
  return OwnedValue(value);
}

std::vector<ColumnDefinition> columns(Cursor& in) {
  std::vector<ColumnDefinition> result;
  in.expect("(");
  while (!in.is(")")) {
    const Place place = in.place();
    ColumnDefinition column;
    column.name = in.name("a column");
    if (std::ranges::count(result, column.name, &ColumnDefinition::name) > 0) {
      place.fail(fmt::format("the column {} is declared twice", column.name));
    }
    type(in, column);
    if (in.accept("DEFAULT")) column.fallback = fallback(in, column.type);
    result.push_back(std::move(column));
    if (!in.accept(",")) break;
  }
  in.expect(")");
  return result;
}

std::pair<std::string, std::string> option(Cursor& in) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 16> names{
      {{"DATASOURCE", "datasource"},
       {"TYPE", "type"},
       {"FORMAT", "format"},
       {"CONF_KEY", "confKey"},
       {"EXTRA", "extra"},
       {"SCHEMAID", "schemaId"},
       {"DELIMITER", "delimiter"},
       {"STRICT_VALIDATION", "strictValidation"},
       {"TIMESTAMP", "timestamp"},
       {"TIMESTAMP_FORMAT", "timestampFormat"},
       {"SHARED", "shared"},
       {"KEY", "key"},
       {"KIND", "kind"},
       {"RETAIN_SIZE", "retainSize"},
       {"VERSION", "version"},
       {"TEMP", "temp"}}};
  const auto* found =
      std::ranges::find_if(names, [&](const auto& each) { return in.accept(each.first); });
  if (found == names.end()) in.unexpected("an option, such as DATASOURCE");
  in.expect("=");
  if (in.peek().type != Token::Type::string && !in.is("TRUE") && !in.is("FALSE")) {
    in.unexpected("a value in quotes");
  }
  return {std::string(found->second), in.take().text};
}

}  // namespace

CreateStream create(Cursor& in) {
  CreateStream result;
  in.expect("CREATE");
  result.is_table = in.accept("TABLE");
  if (!result.is_table) in.expect("STREAM");
  result.place = in.place();
  result.name = in.name("a name");
  result.columns = columns(in);
  in.expect("WITH");
  in.expect("(");
  while (!in.accept(")")) {
    result.options.push_back(option(in));
    in.accept(",");
  }
  return result;
}

}  // namespace oort::sql::grammar
