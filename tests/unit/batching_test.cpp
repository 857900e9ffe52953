// Results depend on the rows alone: not on how they were cut into batches, nor on restarts.
#include <fmt/core.h>

#include "seeds.hpp"
#include "trial.hpp"

namespace oort::testing {
namespace {

struct Query {
  const char* sql;
  bool event_time = false;
};

constexpr std::array queries{
    Query{"SELECT *, a / b AS q FROM s WHERE a > 2 OR k = 'k1'"},
    Query{"SELECT a, lag(a, 2) OVER (PARTITION BY k WHEN b > 1) AS l, acc_sum(b) AS t FROM s WHERE "
          "had_changed(true, a)"},
    Query{"SELECT a, last_hit_count() AS c FROM s WHERE a > last_hit_count() % 7"},
    Query{"SELECT k, unnest(list) AS item FROM s LIMIT 1"},
    Query{"SELECT s.a, t.b FROM s LEFT JOIN t ON s.k = t.k AND s.a > t.a"},
    Query{"SELECT k, count(DISTINCT a) AS n, avg(b) AS m FROM s WHERE a != 3 GROUP BY k, "
          "COUNTWINDOW(7) ORDER BY k"},
    Query{"SELECT collect(a) AS all FROM s GROUP BY COUNTWINDOW(5, 2)"},
    Query{"SELECT k, sum(a) AS t FROM s GROUP BY STATEWINDOW(a > 6, a < 2) OVER (PARTITION BY k)"},
    Query{"SELECT * FROM s GROUP BY STATEWINDOW(b = 0)"},
    Query{"SELECT a, lag(a) AS l FROM s", true},
    Query{"SELECT k, max(a) AS m, window_start() AS w FROM s GROUP BY k, TUMBLINGWINDOW(ss, 3) "
          "HAVING count(*) > 1",
          true},
    Query{"SELECT sum(a / b) AS t FROM s GROUP BY TUMBLINGWINDOW(ss, 1)", true},
    Query{"SELECT a, k, row_number() OVER (PARTITION BY k) AS r FROM s GROUP BY HOPPINGWINDOW(ss, "
          "5, 2) ORDER BY a DESC",
          true},
    Query{"SELECT median(a) AS m, stddev(b) AS d, merge_agg(*) AS last FROM s GROUP BY "
          "HOPPINGWINDOW(ss, 4, 1)",
          true},
    Query{"SELECT count(*) AS n, window_end() AS w FROM s GROUP BY SESSIONWINDOW(ms, 4000, 500)",
          true},
    Query{"SELECT sum(a) AS t FROM s GROUP BY SLIDINGWINDOW(ss, 2, 1) OVER (WHEN b > 2)", true},
    Query{"SELECT s.a, u.b FROM s FULL JOIN u ON s.k = u.k GROUP BY TUMBLINGWINDOW(ss, 2)", true},
    Query{"SELECT dedup_trigger(ts - a * 100 - 1, ts + 300, ts, 5000) AS parts FROM s"},
};

OwnedValue random_rows(Dice& dice, size_t count) {
  std::string text;
  for (size_t row = 0, time = 5000; row < count;
       ++row, time += dice.below(dice.one_in(10) ? 4000 : 400)) {
    text += fmt::format(R"({}{{"ts":{},"a":{},"b":{},"k":"k{}","list":[{},{{"x":1}}]}})",
                        row == 0 ? "[" : ",", time - (dice.one_in(5) ? dice.below(2000) : 0),
                        dice.one_in(9) ? "null" : std::to_string(dice.below(10)),
                        dice.below(dice.one_in(2) ? 40 : 5), dice.below(4), row);
  }
  return parse_json(text + "]");
}

/// Without dice, each stream is one batch.
Trial run(const Properties& rule, const std::map<std::string, OwnedValue>& input, Dice* dice) {
  Trial trial(rule);
  for (const char* stream : {"t", "u", "s"}) {
    for (auto rows = input.at(stream)->items(); !rows.empty();) {
      const size_t count =
          dice == nullptr ? rows.size() : std::min(rows.size(), 1 + dice->below(12));
      trial.feed(stream, rows.first(count));
      rows = rows.subspan(count);
      if (dice != nullptr && dice->one_in(3)) trial.restart();
    }
  }
  trial.finish();
  return trial;
}

void expect_same_however_cut(const Properties& rule) {
  for_each_seed(6, [&](Dice& dice) {
    const std::map<std::string, OwnedValue> input{
        {"s", random_rows(dice, 150)}, {"u", random_rows(dice, 60)}, {"t", random_rows(dice, 20)}};
    const Trial whole = run(rule, input, nullptr);
    const Trial cut = run(rule, input, &dice);
    EXPECT_FALSE(whole.results.empty());
    EXPECT_EQ(cut.results, whole.results);
    EXPECT_EQ(cut.failures.size(), whole.failures.size());
    EXPECT_EQ(cut.late_rows, whole.late_rows);
  });
}

TEST(Batching, ChangesNoQuerysResults) {
  for (const Query& query : queries) {
    SCOPED_TRACE(query.sql);
    expect_same_however_cut(sql_rule(query.sql, query.event_time));
  }
}

TEST(Batching, ChangesNoOrderWhereBranchesMeet) {
  expect_same_however_cut(Properties(*parse_yaml(R"(
    id: r
    options: {sendError: true}
    graph:
      nodes:
        in: {type: source, nodeType: mqtt, props: {sourceName: s}}
        route: {type: operator, nodeType: switch, props: {cases: [a > 5, a / b < 1, k = 'k2']}}
        slim: {type: operator, nodeType: pick, props: {fields: [a]}}
        pairs: {type: operator, nodeType: window, props: {type: countwindow, size: 3}}
        out: {type: sink, nodeType: nop}
      topo:
        sources: [in]
        edges: {in: [route], route: [[pairs, out], [slim], [out]], slim: [pairs], pairs: [out]}
  )")));
}

}  // namespace
}  // namespace oort::testing
