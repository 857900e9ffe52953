#include "trial.hpp"

#include "plugin/registry.hpp"
#include "sql/parser.hpp"

namespace oort::testing {
namespace {

class PromptComponents final : public host::Components {
 public:
  std::optional<host::Component> find(host::Role role, std::string_view name) override {
    if (role == host::Role::graph_node || name == "delay") return {};
    return registry_.find(role, name);
  }
  [[nodiscard]] std::string explain_absence(host::Role role, std::string_view name) const override {
    return registry_.explain_absence(role, name);
  }

 private:
  plugin::Registry registry_{
      {OORT_BUILD "/lib/oort/plugins"},
      plugin::Prober(OORT_BUILD "/bin/oort", OORT_BUILD "/cache/oort/plugins")};
};

}  // namespace

host::Surroundings surroundings() {
  static PromptComponents components;
  return {components, TimeZone(), 1 << 16, "json"};
}

const graph::Streams& streams() {
  static const graph::Streams all = [] {
    graph::Streams made;
    for (
        const char* statement :
        {R"(CREATE STREAM s () WITH (TIMESTAMP="ts"))",
         R"(CREATE STREAM u () WITH (TIMESTAMP="ts"))",
         R"(CREATE STREAM typed (a BIGINT, b FLOAT, k STRING, list ARRAY(BIGINT), o STRUCT(x FLOAT)) WITH ())",
         R"(CREATE TABLE t () WITH (TYPE="memory", KIND="lookup", KEY="k"))"}) {
      made.add(graph::Stream(sql::parse_create(statement)));
    }
    return made;
  }();
  return all;
}

Properties sql_rule(std::string_view sql, bool event_time) {
  return Properties(*parse_json(R"({"id": "r", "actions": [{"nop": {}}]})"))
      .with("sql", Value::string(sql))
      .with("options", Properties().with("isEventTime", Value::boolean(event_time)).object());
}

Trial::Trial(const Properties& rule, host::Surroundings around)
    : surroundings_(std::move(around)),
      rule_(rule, streams(), {}, surroundings_.components),
      plan_(std::make_unique<graph::Plan>(rule_, surroundings_, now_)) {}

void Trial::feed(std::string_view stream, std::span<const Value> rows) {
  static constexpr Value no_meta;
  for (const graph::Plan::Inlet& inlet : plan_->inlets()) {
    if (inlet.stream.name != stream || rows.empty()) continue;
    OwnedArena arena;
    const auto copies = arena.get().clone(Value::array(rows)).items();
    std::vector<Column> fields;
    for (const operators::Source::Field& field : inlet.source->fields()) {
      const auto cells = arena.get().allocate<Value>(rows.size());
      std::ranges::transform(copies, cells.begin(),
                             [&](const Value& row) { return row.find(field.name); });
      fields.push_back(Column::of(cells.data()));
    }
    operators::Pass pass{arena, now_};
    inlet.source->feed(pass, {static_cast<uint32_t>(rows.size()), fields, Column::of(copies.data()),
                              Column::constant(&no_meta)});
    conclude(pass);
  }
}

void Trial::tick(int64_t now) {
  OwnedArena arena;
  operators::Pass pass{arena, now_ = now};
  conclude(pass);
}

void Trial::finish() {
  OwnedArena arena;
  operators::Pass pass{arena, now_, true};
  conclude(pass);
}

void Trial::restart() {
  OwnedArena arena;
  Packer out(arena);
  plan_->save(out);
  Unpacker in(out.finish(), arena);
  plan_ = std::make_unique<graph::Plan>(rule_, surroundings_, now_);
  plan_->restore(in);
  if (!in.at_end()) throw std::logic_error("the plan restored less than it saved");
}

void Trial::conclude(operators::Pass& pass) {
  plan_->settle(pass);
  for (const graph::Plan::Outlet& outlet : plan_->outlets()) {
    std::vector<Value> rows;
    for (const ResultRow& each : outlet.output->take(pass)) {
      if (!each.row.is_missing()) rows.push_back(each.row);
      if (each.ends_result) results.push_back(to_json(Value::array(std::exchange(rows, {}))));
    }
  }
  for (const operators::Failure& failure : pass.failures) failures.push_back(failure.reason);
  late_rows += pass.late_rows;
}

}  // namespace oort::testing
