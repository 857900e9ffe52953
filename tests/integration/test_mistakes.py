"""Rules as people mistype them get a message that names the cause, and no wrong result."""

import json

import pytest

from support.files import read
from support.mqtt_rules import refusal

STREAM = 'CREATE STREAM s () WITH (TYPE="file", DATASOURCE="in")'


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELECT a FROM s WHERE a == 1", "write = to compare"),
        ("SELECT DISTINCT a FROM s", "no SELECT DISTINCT"),
        ("SELECT a b FROM s", "needs AS"),
        ("SELECT a FROM s GROUP BY a", "needs a window"),
        ("SELECT a FROM s GROUP BY COUNTWINDOW(2) ORDER BY 1", "not a constant"),
        ("SELECT count(*) FROM s GROUP BY COUNTWINDOW(2) HAVING a > 1", "must be a group key"),
        ("SELECT a FROM s WHERE row_number() = 1 GROUP BY COUNTWINDOW(2)", "after WHERE"),
        ("SELECT a FROM s GROUP BY COUNTWINDOW(2) FILTER(WHERE sum(a) > 1)", "single rows"),
        ("CREATE STREAM s (a STRUCT()) WITH (); SELECT a FROM s", "column"),
    ],
)
def test_in_sql(oort, sql, cause):
    result = oort.call("query", sql, stdin='{"a":1}\n')
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert "^" in result.stderr


def test_sql_pasted_from_a_page_runs(oort):
    assert read(oort, '{"a":1}\n', "SELECT\u00a0a\u00a0FROM s").rows == [{"a": 1}]


def test_a_key_that_is_given_twice_does_not_drop_a_rule(oort):
    rule = json.dumps({"sql": "SELECT * FROM s", "actions": [{"log": {}}]})
    (oort.folder / "rules.json").write_text(f'{{"rules": {{"r": {rule}, "r": {rule}}}}}')
    result = oort.call("run", "rules.json")
    assert result.returncode == 1
    assert "r is given twice" in result.stderr


def test_an_edge_from_a_sink_is_refused(oort):
    nodes = {
        "in": {"type": "source", "nodeType": "file", "props": {"sourceName": "s"}},
        "a": {"type": "sink", "nodeType": "log"},
        "b": {"type": "sink", "nodeType": "log"},
    }
    graph = {"nodes": nodes, "topo": {"sources": ["in"], "edges": {"in": ["a"], "a": ["b"]}}}
    (oort.folder / "in").touch()
    ruleset = {"streams": [STREAM], "rules": [{"id": "r", "graph": graph}]}
    assert "no edge can leave a sink" in refusal(oort, ruleset)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_yaml_keeps_numbers_that_would_not_read_back_as_text(oort, line_end):
    lines = [
        "sourceConfig:",
        "  simulator:",
        "    default: {loop: false, data: [{code: 007, phone: +47, n: 7}]}",
        "streams: ['CREATE STREAM s () WITH (TYPE=\"simulator\")']",
        "rules:",
        "  - {id: r, sql: SELECT * FROM s, actions: [{file: {path: '-', sendSingle: true}}]}",
    ]
    (oort.folder / "rules.yaml").write_bytes(line_end.join(lines).encode())
    result = oort.call("run", "rules.yaml")
    assert json.loads(result.stdout) == {"code": "007", "phone": "+47", "n": 7}
