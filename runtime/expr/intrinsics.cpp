#include "expr/intrinsics.hpp"

#include <array>

#include "base/text.hpp"
#include "expr/analysis.hpp"
#include "expr/array_map.hpp"

namespace oort::expr {
namespace {

using What = Demand::What;

template <What what>
ExprPtr demanded(Binder& binder, const sql::Expression& call) {
  const Demand demand{.what = what, .place = call.place};
  if (!demand.is_about_window()) return binder.require(demand, call.name + " cannot be used here");
  const ExprPtr bound = binder.scope().provide(demand);
  return bound ? bound : constant(Value::null());
}

/// Keys of metadata match in any case, since eKuiper's own have changed theirs.
ExprPtr meta_member(const ExprPtr& object, std::string key) {
  const auto find = [key = std::move(key)](Arena, const Value& value) {
    const Value exact = value.find(key);
    if (!exact.is_missing() || !value.is_object()) return exact;
    const auto found = std::ranges::find_if(value.members(), [&](const Member& each) {
      return equals_ignoring_case(each.name(), key);
    });
    return found == value.members().end() ? Value() : found->content();
  };
  return row_by_row(find, object);
}

/// Reads a path such as a->b from the metadata rather than from the row.
ExprPtr meta_path(Binder& binder, const sql::Expression& path) {
  const auto root = [&](const std::string& source) {
    return binder.require({.what = What::meta, .source = source, .place = path.place},
                          "there is no metadata here");
  };
  if (path.kind == sql::Kind::star) return root(path.name);
  if (path.kind == sql::Kind::column || path.kind == sql::Kind::alias) {
    return meta_member(root(""), path.name);
  }
  if (path.kind != sql::Kind::dot && path.kind != sql::Kind::arrow) {
    path.place.fail("expected the name of a metadata key, or *");
  }
  const sql::Expression& parent = *path.operands[0];
  const bool qualified = path.kind == sql::Kind::dot && parent.kind == sql::Kind::column &&
                         std::ranges::count(binder.scope().shape().sources, parent.name) > 0;
  return meta_member(qualified ? root(parent.name) : meta_path(binder, parent), path.name);
}

ExprPtr meta(Binder& binder, const sql::Expression& call) {
  return meta_path(binder, *call.operands[0]);
}

ExprPtr event_time(Binder& binder, const sql::Expression& call) {
  const bool is_grouped = binder.scope().shape().kind == Shape::Kind::groups;
  const ExprPtr trigger =
      is_grouped ? binder.scope().provide({.what = What::window_trigger}) : nullptr;
  return trigger ? trigger : demanded<What::time>(binder, call);
}

ExprPtr rule_id(Binder& binder, const sql::Expression& /*call*/) {
  return constant(Value::string(binder.environment().keep(binder.environment().rule)));
}

ExprPtr rule_start(Binder& binder, const sql::Expression& /*call*/) {
  return constant(Value::integer(binder.environment().started));
}

ExprPtr props(Binder& binder, const sql::Expression& call) {
  const Properties& all = binder.environment().surroundings.props;
  return row_by_row(
      [&all](Arena, const Value& key) { return key.is_string() ? all.find(key.text()) : Value(); },
      binder.value(call.operands[0]));
}

constexpr oort_signature takes(const char* parameters, uint32_t count,
                               const char* example = nullptr, const char* result = nullptr,
                               const char* input = nullptr) {
  return {parameters, example, input, result, count, count, 0};
}

constexpr std::array table{
    Intrinsic{"array_map",
              takes("name, array", 2, R"(array_map("abs", a))", "[1,2]", R"([{"a":[-1,2]}])"),
              "The result of the named function for each item", &array_map},
    Intrinsic{"dedup_trigger",
              takes("start, end, now, ttl", 4, "dedup_trigger(a, b, 9, 100)",
                    R"([[{"start_key":"1","end_key":"5"}],[{"start_key":"5","end_key":"7"}]])",
                    R"([{"a":1,"b":5},{"a":3,"b":7}])"),
              "Holds the row until end, and gives the parts of its range that no earlier row had",
              &demanded<What::unserved>},
    Intrinsic{"event_time", takes("", 0),
              "The row's time, or for a group when its window closed, in ms", &event_time},
    Intrinsic{"last_agg_hit_count", takes("", 0), "How many results passed HAVING before this one",
              &demanded<What::window_hit_count>},
    Intrinsic{"last_agg_hit_time", takes("", 0), "When a window last passed HAVING, in ms, or 0",
              &demanded<What::window_hit_time>},
    Intrinsic{"last_hit_count", takes("", 0, "last_hit_count()", "[0,1]", "[{},{}]"),
              "How many rows passed WHERE before this one", &demanded<What::hit_count>},
    Intrinsic{"last_hit_time", takes("", 0, "last_hit_time()", "0"),
              "The time of the last row to pass WHERE, in ms, or 0", &demanded<What::hit_time>},
    Intrinsic{"meta", takes("key or *", 1),
              "What the source knows of the message, such as its topic", &meta},
    Intrinsic{"mqtt", takes("key", 1), "The same as meta", &meta},
    Intrinsic{"props", takes("key", 1), "A value from the configuration's props, or NULL", &props},
    Intrinsic{"row_number", takes("", 0, "row_number()", "1"),
              "The row's place in its window, from 1. It takes OVER (PARTITION BY … ORDER BY …)",
              nullptr},
    Intrinsic{"rule_id", takes("", 0, "rule_id()", R"("query")"), "The rule's id", &rule_id},
    Intrinsic{"rule_start", takes("", 0), "When the rule started, in ms", &rule_start},
    Intrinsic{"window_end", takes("", 0), "The end of the window, in ms",
              &demanded<What::window_end>},
    Intrinsic{"window_start", takes("", 0), "The start of the window, in ms",
              &demanded<What::window_start>},
    Intrinsic{"window_trigger", takes("", 0), "When the window closed, in ms",
              &demanded<What::window_trigger>},
};

}  // namespace

std::span<const Intrinsic> intrinsics() { return table; }

ExprPtr bind_intrinsic(Binder& binder, const sql::Expression& call) {
  const auto* found = std::ranges::find(table, call.name, &Intrinsic::name);
  if (found == table.end() || found->bind == nullptr) return nullptr;
  check_argument_count(call, found->signature.min_arguments, found->signature.max_arguments,
                       found->signature.parameters);
  if (call.over || call.distinct) call.place.fail(call.name + " takes no OVER or DISTINCT");
  return found->bind(binder, call);
}

std::string suggest_intrinsic(std::string_view name) {
  std::vector<std::string> names;
  for (const Intrinsic& each : table) names.emplace_back(each.name);
  return suggestion(name, names);
}

}  // namespace oort::expr
