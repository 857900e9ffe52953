#include "json_functions.hpp"

#include "../json/parser.hpp"
#include "../json/writer.hpp"
#include "object_builder.hpp"
#include "oort/function.hpp"
#include "path.hpp"

namespace oort::object {
namespace {

using simdjson::dom::element_type;

template <class Container>
size_t size_of(Container container) {
  // simdjson's own count stops at 24 bits.
  return static_cast<size_t>(std::distance(container.begin(), container.end()));
}

Value to_value(simdjson::dom::element element, Arena arena) {
  switch (element.type()) {
    case element_type::STRING:
      return arena.string(element.get_string().value_unsafe());
    case element_type::INT64:
      return Value::integer(element.get_int64().value_unsafe(), OORT_VALUE_UNDECLARED);
    case element_type::UINT64:
      return Value::unsigned_integer(element.get_uint64().value_unsafe(), OORT_VALUE_UNDECLARED);
    case element_type::DOUBLE:
      return Value::real(element.get_double().value_unsafe());
    case element_type::BOOL:
      return Value::boolean(element.get_bool().value_unsafe());
    case element_type::ARRAY: {
      const simdjson::dom::array array = element.get_array().value_unsafe();
      const std::span<Value> items = arena.allocate<Value>(size_of(array));
      std::transform(array.begin(), array.end(), items.begin(),
                     [&](simdjson::dom::element item) { return to_value(item, arena); });
      return Value::array(items);
    }
    case element_type::OBJECT: {
      const simdjson::dom::object members = element.get_object().value_unsafe();
      ObjectBuilder built(size_of(members), arena);
      for (const auto [key, content] : members)
        built.set(arena.string(key), to_value(content, arena));
      return built.finish();
    }
    default:
      return Value::null();
  }
}

class ParseJson {
 public:
  /// An ERROR if the text is not JSON.
  Value operator()(Bytes text, Arena arena) {
    parser_.shrink();
    const std::string_view padded = arena.copy(text);
    if (const auto error = parser_.parse(padded)) return arena.error(json::explain(error, text));
    return to_value(parser_.root(), arena);
  }

 private:
  json::Parser parser_;
};

class ToJson {
 public:
  std::string_view operator()(NonEmpty<Value> x, Arena arena, SizeLimit limit) {
    Writer out(arena);
    writer_.forget();
    writer_.write(x, out);
    limit.check(out.size());
    return out.finish();
  }

 private:
  json::Writer writer_;
};

/// Gives the one match of a definite path, an array of those of any other, or an ERROR.
class Query {
 public:
  Value operator()(Value x, std::optional<Parsed<Path>> path, Arena arena, SizeLimit limit) {
    if (!path) return Value::error("the path is NULL");
    if (!x.is_string() && !x.is_array() && !x.is_object()) {
      return arena.error("needs an object, an array or JSON text, not " + describe(x));
    }
    const Value root = x.is_string() ? parse_({x.text()}, arena) : x;
    if (root.is_error()) return root;
    if ((*path)->is_definite()) {
      const Value match = (*path)->first(root, root);
      return match.is_missing() ? no_match : match;
    }
    matches_.clear();
    (*path)->visit(root, root, [&](const Value& match) {
      limit.check(matches_.size() + 1, sizeof(Value));
      matches_.push_back(match);
    });
    return arena.array(matches_);
  }

  static constexpr Value no_match = Value::error("nothing matches the path");

 private:
  ParseJson parse_;
  std::vector<Value> matches_;
};

struct QueryFirst {
  Value operator()(Value x, std::optional<Parsed<Path>> path, Arena arena, SizeLimit limit) {
    const Value found = query(x, path, arena, limit);
    if (!found.is_array()) return found;
    return found.size == 0 ? Query::no_match : found.items().front();
  }

  Query query;
};

struct Exists {
  bool operator()(Value x, std::optional<Parsed<Path>> path, Arena arena, SizeLimit limit) {
    if (x.is_null()) return false;
    const Value found = query(x, path, arena, limit);
    return found.is_array() ? found.size > 0 : !found.is_error() && !found.is_null();
  }

  Query query;
};

}  // namespace

std::vector<Component> json_functions() {
  constexpr const char* pack = R"([{"o":{"cells":[{"n":1,"volt":3.2},{"n":2,"volt":3.9}]}}])";
  return {
      function<ToJson>({"to_json", "x", "The value as JSON text", "to_json(o)",
                        R"("{\"t\":[1,2]}")", R"([{"o":{"t":[1,2]}}])"}),
      function<ParseJson>({"parse_json", "text", "The value that JSON text spells",
                           R"(parse_json("[1, true]"))", "[1,true]"}),
      function<Query>({"json_path_query", "x, path",
                       "The match of a JSON path, or an array of them if it can have several",
                       R"(json_path_query(o, "$.cells[? @.volt > 3].n"))", "[1,2]", pack}),
      function<QueryFirst>({"json_path_query_first", "x, path",
                            "What json_path_query gives, or its first item if that is an array",
                            R"(json_path_query_first(o, "$.cells[*].volt"))", "3.2", pack}),
      function<Exists>({"json_path_exists", "x, path",
                        "Whether a JSON path matches something other than null or []",
                        R"(json_path_exists(o, "$.cells[? @.volt > 4]"))", "false", pack}),
  };
}

}  // namespace oort::object
