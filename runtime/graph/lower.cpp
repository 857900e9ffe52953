// The order of work: watermark, analytic functions, FILTER, window, join, WHERE, grouping, HAVING,
// ORDER BY, the select list, LIMIT.
#include "graph/lower.hpp"

#include <fmt/core.h>

#include "expr/analysis.hpp"
#include "graph/aliases.hpp"
#include "graph/clauses.hpp"

namespace oort::graph {
namespace {

class Lowering {
 public:
  Lowering(const Streams& streams, bool event_time, host::Components& components)
      : streams_(streams), event_time_(event_time), components_(components) {}

  Graph finish() { return std::move(graph_); }

  void lower(const sql::Select& written) {
    const sql::Select select = resolve_aliases(written, components_);
    std::vector<Edge> tables;
    const bool joins_streams = read_relations(select, tables);
    if (joins_streams && !select.window) {
      select.joins[0].relation.place.fail("joining streams needs a window in GROUP BY");
    }
    check_clauses(select, components_);
    add("analytic", AnalyticNode{});

    const bool filters_early = select.where && where_precedes_window(select);
    if (filters_early) add("filter", FilterNode{select.where});
    if (select.window) add_window(*select.window);
    if (!select.joins.empty()) {
      tips_.insert(tips_.end(), tables.begin(), tables.end());
      add("join", JoinNode{select.from.label(), select.joins});
    }
    if (!filters_early) add_filter("filter", select.where, select, "last_hit_");
    if (select.window && (!select.group_by.empty() || selects_aggregate(select))) {
      const bool ignores_keys = select.window->type == sql::Window::Type::state;
      add("aggregate", GroupNode{ignores_keys ? sql::Expressions() : select.group_by});
    }
    add_filter("having", select.having, select, "last_agg_hit_");
    if (!select.order_by.empty() && (select.window || !select.joins.empty())) {
      add("order", OrderNode{select.order_by});
    }
    add("project", PickNode{select.items});
    if (select.limit) add("limit", LimitNode{*select.limit});
  }

 private:
  template <class Kind>
  void add(std::string_view name, Kind kind) {
    graph_.nodes.push_back(
        {fmt::format("{}_{}", graph_.nodes.size() + 1, name), std::move(kind), std::move(tips_)});
    tips_ = {{graph_.nodes.size() - 1}};
  }

  /// Leaves the streams as the tips. Says whether there are several.
  bool read_relations(const sql::Select& select, std::vector<Edge>& tables) {
    std::vector<const sql::Relation*> relations{&select.from};
    for (const sql::Join& join : select.joins) relations.push_back(&join.relation);
    std::vector<Edge> streams;
    bool ordered = true;
    for (const sql::Relation* relation : relations) {
      if (std::ranges::count(relations, relation->label(), &sql::Relation::label) > 1) {
        relation->place.fail(
            fmt::format("{} is read twice; give each an alias with AS", relation->label()));
      }
      tips_.clear();
      bool is_table = false;
      if (relation->subquery) {
        lower(*relation->subquery);
        add("subquery", RenameNode{relation->label()});
      } else {
        const Stream& stream = streams_.require(relation->name, relation->place);
        is_table = stream.is_table;
        if (is_table && relation == &select.from)
          relation->place.fail("FROM needs a stream; a table can only be joined");
        ordered = ordered && is_table;
        add("", SourceNode{relation->label(), stream});
        graph_.nodes.back().name = relation->label();
      }
      (is_table ? tables : streams).push_back(tips_[0]);
    }
    tips_ = streams;
    if (event_time_ && (!ordered || streams.size() > 1)) add("watermark", WatermarkNode{});
    return streams.size() > 1;
  }

  /// As in eKuiper, so that a window in processing time that nothing passes into is still sent.
  [[nodiscard]] bool where_precedes_window(const sql::Select& select) const {
    using enum sql::Window::Type;
    return select.window && !event_time_ && select.joins.empty() && select.window->type != count &&
           select.window->type != sliding && !expr::needs_whole_window(*select.where, components_);
  }

  void add_window(const sql::Window& window) {
    if (window.filter) add("windowFilter", FilterNode{window.filter});
    add("window", WindowNode{window});
  }

  /// A clause that is left out passes everything, which the functions about its hits still count.
  void add_filter(std::string_view name, sql::ExpressionPtr condition, const sql::Select& select,
                  std::string_view hit_functions) {
    const auto counts_hits = [&](const sql::SelectItem& item) {
      return expr::find_call(*item.expression, [&](const sql::Expression& call) {
               return call.name.starts_with(hit_functions);
             }) != nullptr;
    };
    if (!condition && std::ranges::any_of(select.items, counts_hits)) {
      condition = sql::make({.value = OwnedValue(Value::boolean(true))});
    }
    if (condition) add(name, FilterNode{condition});
  }

  [[nodiscard]] bool selects_aggregate(const sql::Select& select) const {
    return std::ranges::any_of(select.items, [&](const sql::SelectItem& item) {
      return expr::find_aggregate(*item.expression, components_) != nullptr;
    });
  }

  const Streams& streams_;
  bool event_time_;
  host::Components& components_;
  Graph graph_{{}, true};
  std::vector<Edge> tips_;  // The inputs of the next node.
};

}  // namespace

Graph lower(const sql::Select& select, const Streams& streams, bool event_time,
            host::Components& components) {
  Lowering lowering(streams, event_time, components);
  lowering.lower(select);
  return lowering.finish();
}

}  // namespace oort::graph
