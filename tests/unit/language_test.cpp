#include <gtest/gtest.h>

#include "sql/limits.hpp"
#include "template/template.hpp"
#include "trial.hpp"

namespace oort::testing {
namespace {

template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

std::string refusal(std::string_view sql) {
  return refusal_of([&] { const Trial trial(sql_rule(sql)); });
}

std::string repeated(std::string_view text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

#define EXPECT_HOLDS(text, part) EXPECT_NE((text).find(part), std::string::npos) << (text)

TEST(Mistakes, ShowTheLineTheColumnAndTheNearestName) {
  EXPECT_EQ(refusal("SELECT a,\n  'é', lsit FROM typed"),
            "line 2, column 8: there is no column lsit; did you mean list?\n    'é', lsit FROM "
            "typed\n         ^");
  EXPECT_HOLDS(refusal("SELECT a FORM s"), "did you mean FROM?");
  EXPECT_HOLDS(refusal("SELECT a FROM s WEHRE a > 1"), "did you mean WHERE?");
  EXPECT_HOLDS(refusal("SELECT sqr(a) FROM s"), "did you mean sqrt?");
  EXPECT_HOLDS(refusal("SELECT window_ned() FROM s"), "did you mean window_end?");
  EXPECT_HOLDS(refusal("SELECT a FROM tpyed"), "did you mean typed?");
  EXPECT_HOLDS(refusal("SELECT a FROM s GROUP BY TUMBLINWINDOW(ss, 1)"),
               "did you mean TUMBLINGWINDOW?");
  EXPECT_HOLDS(refusal("SELECT round() FROM s"), "too few arguments: it is round(x");
  EXPECT_HOLDS(refusal("SELECT order FROM s"), "needs backticks");
}

TEST(Limits, AreRefusedByNameAndWellAboveRealUse) {
  EXPECT_HOLDS(refusal("SELECT " + repeated("(", 100'000) + "a FROM s"), "levels deep");
  EXPECT_HOLDS(refusal("SELECT " + repeated("a + ", 100'000) + "a FROM s"), "levels deep");
  EXPECT_HOLDS(refusal("SELECT a FROM s" + repeated(" ", sql::max_statement_bytes)),
               "the limit is 1048576");
  EXPECT_EQ(refusal("SELECT a FROM s WHERE " + repeated("a = 1 OR ", 5000) + "a IN (" +
                    repeated("1, ", 20'000) + "2)"),
            "accepted");
}

TEST(Aliases, AreWorkedOutOnce) {
  std::string sql = "SELECT rand() AS r, r - r AS a0";
  for (int step = 1; step <= 60; ++step)
    sql += ", a" + std::to_string(step - 1) + " + a" + std::to_string(step - 1) + " AS a" +
           std::to_string(step);
  Trial trial(sql_rule("SELECT a60 FROM (" + sql + " FROM s WHERE r < 2) AS doubled"));
  trial.feed("s", parse_json("[{}]")->items());
  EXPECT_EQ(trial.results, std::vector<std::string>{R"([{"a60":0}])"});
}

std::string graph_refusal(const std::string& nodes, const std::string& edges) {
  const std::string yaml =
      "{id: r, graph: {nodes: {in: {type: source, nodeType: mqtt}, out: {type: sink, nodeType: "
      "nop}, " +
      nodes + "}, topo: {sources: [in], edges: {" + edges + "}}}}";
  return refusal_of([&] { const Trial trial{Properties(*parse_yaml(yaml))}; });
}

TEST(BadGraphs, AreRefusedByTheNodesName) {
  const std::string filter = "{type: operator, nodeType: filter, props: {expr: a > 1}}";
  EXPECT_EQ(graph_refusal("f: " + filter + ", g: " + filter, "in: [f], f: [g], g: [f, out]"),
            "node f: it is part of a cycle");
  EXPECT_EQ(graph_refusal("f: " + filter, "in: [out], f: [out]"), "node f: no edge leads to it");
  EXPECT_EQ(graph_refusal("", "in: [uot]"),
            "the edges of in: there is no node uot; did you mean out?");
  EXPECT_EQ(graph_refusal("g: {type: operator, nodeType: aggfunc, props: {expr: avg(a)}}",
                          "in: [g], g: [out]"),
            "node g: grouping needs a window before it, and gets single rows");
}

std::string render(std::string_view text, std::string_view data = "{}") {
  const host::Surroundings around = surroundings();
  OwnedArena arena;
  const Value result = templates::Template(text, around).render(*parse_json(data), arena);
  return (result.is_error() ? "error: " : "") + std::string(result.text());
}

TEST(Templates, FollowGo) {
  EXPECT_EQ(render("a {{- /* note */ -}} b {{.x}} {{.n.deep}}"), "ab <no value> <no value>");
  EXPECT_EQ(render("{{range .none}}x{{else}}empty{{end}} {{with .a}}{{else with .b}}{{.}}{{end}}",
                   R"({"b": 2})"),
            "empty 2");
  EXPECT_EQ(render("{{or 1 (index . 9)}} {{$x := 1}}{{if true}}{{$x := 2}}{{end}}{{$x}}"), "1 1");
  EXPECT_EQ(render(R"({{printf "%5s|%-5d|%+.1f|%d|%X|100%%" "é" 7 2 .big 255}})",
                   R"({"big": 18446744073709551615})"),
            "    é|7    |+2.0|18446744073709551615|FF|100%");
  EXPECT_EQ(
      render(R"({{addf 0.1 0.2}} {{dateInZone "2006-01-02T15:04:05Z07:00" 0 "Asia/Kolkata"}})"),
      "0.3 1970-01-01T05:30:00+05:30");
}

TEST(Templates, SayWhatIsWrong) {
  EXPECT_HOLDS(refusal_of([] { render("{{ uper .a }}"); }),
               "line 1, column 4: there is no function uper; did you mean upper?");
  EXPECT_HOLDS(refusal_of([] { render("{{if .a}}x"); }), "expected {{end}}");
  EXPECT_EQ(render("{{.a}}", "[{}]"),
            "error: an array has no field a; to get each row, set sendSingle");
  EXPECT_HOLDS(render(R"({{$s := "x"}}{{range 99}}{{$s = print $s $s}}{{end}})"), "over the limit");
}

}  // namespace
}  // namespace oort::testing
