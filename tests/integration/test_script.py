"""The graph node `script`."""

import json
from dataclasses import dataclass
from itertools import pairwise

import pytest

from support.mqtt_rules import numbered
from support.oort import json_lines

IDENTITY = "function exec(msg) { return msg; }"


@dataclass
class Outcome:
    status: int
    lines: list[str]
    log: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.lines]


def node(kind, **props):
    return {"type": "operator", "nodeType": kind, "props": props}


def script(source, **props):
    return node("script", script=source, **props)


def rule(name, nodes):
    """From the stream `s` through the nodes to the file of this name."""
    chain = {
        "s": {"type": "source", "nodeType": "file", "props": {"sourceName": "s"}},
        **{f"node{n}": each for n, each in enumerate(nodes)},
        "out": {"type": "sink", "nodeType": "file", "props": {"path": name, "sendSingle": True}},
    }
    edges = {first: [second] for first, second in pairwise(chain)}
    return {"id": name, "graph": {"nodes": chain, "topo": {"sources": ["s"], "edges": edges}}}


def run_rules(oort, rows, rules, columns=""):
    options = f'TYPE="file", DATASOURCE="in", STRICT_VALIDATION="{str(bool(columns)).lower()}"'
    (oort.folder / "in").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return oort.run(
        {
            "streams": [f"CREATE STREAM s ({columns}) WITH ({options})"],
            "sourceConfig": {"file": {"default": {"path": "."}}},
            "rules": rules,
        }
    )


def run(oort, rows, *nodes, columns=""):
    result = run_rules(oort, rows, [rule("out", nodes)], columns)
    out = oort.folder / "out"
    lines = out.read_text().splitlines() if out.exists() else []
    assert result.returncode >= 0, "it crashed"
    return Outcome(result.returncode, lines, result.stderr)


def test_a_script_changes_rows_and_reads_their_metadata(oort):
    source = "const exec = (msg, meta) => ({hz: msg.rpm / 50, file: meta.file.split('/').pop()});"
    outcome = run(oort, [{"rpm": 700}, {"rpm": 25}], script(source))
    assert outcome.lines == ['{"hz":14,"file":"in"}', '{"hz":0.5,"file":"in"}']
    assert outcome.status == 0


def test_globals_last_and_belong_to_one_node(oort):
    counter = script("let seen = 0; function exec(msg) { return {n: msg.n + ++seen}; }")
    result = run_rules(oort, [{"n": 0}] * 5000, [rule(name, [counter, counter]) for name in "ab"])
    assert result.returncode == 0
    for name in "ab":
        rows = json_lines((oort.folder / name).read_text())
        assert rows == [{"n": 2 * n} for n in range(1, 5001)]


def test_null_and_undefined_drop_the_row(oort):
    outcome = run(oort, numbered(3), script("function exec(m) { return [null, m][m.n]; }"))
    assert (outcome.rows, outcome.status) == ([{"n": 1}], 0)


@pytest.mark.parametrize(
    ("body", "is_aggregate", "expected", "reason"),
    [
        ("rows.reverse()", False, [{"n": 1}, {"n": 0}, {"n": 3}, {"n": 2}], ""),
        ("({n: rows[0].n + rows[1].n})", True, [{"n": 1}, {"n": 5}], ""),
        ("rows[0]", False, [], "must return an array without isAgg, not an object"),
        ("rows", True, [], "must return an object with isAgg, not an array"),
        ("[rows[0], 4]", False, [], "must return objects in its array, not 4"),
    ],
)
def test_a_window_becomes_rows_or_one_row(oort, body, is_aggregate, expected, reason):
    window = node("window", type="countwindow", size=2)
    outcome = run(oort, numbered(4), window, script(f"exec = rows => {body}", isAgg=is_aggregate))
    assert outcome.rows == expected
    assert reason in outcome.log


def test_what_a_script_leaves_alone_comes_back_the_same(oort):
    row = {
        "integers": [0, -1, 2**53 - 1, 2**53, 2**53 + 1, -(2**53) - 1, -(2**63), 2**64 - 1],
        "floats": [0.1, -2.5e-7, 1e300],
        "text": ["", "a\0b", "é€😀"],
        "__proto__": {"constructor": None, "é": [[], {}], "": True, "4294967296": 1},
    }
    assert run(oort, [row], script(IDENTITY)).rows == [row]


def test_values_have_their_javascript_types(oort):
    source = """function exec(m) {
      return {types: [typeof m.safe, typeof m.large], next: m.large + 1n, inherited: m.polluted};
    }"""
    row = {"safe": 2**53 - 1, "large": 2**53, "__proto__": {"polluted": 1}}
    outcome = run(oort, [row], script(source))
    assert outcome.rows == [{"types": ["number", "bigint"], "next": 2**53 + 1}]


def test_times_and_bytes_are_dates_and_byte_arrays(oort):
    source = """function exec(m) {
      m.moved.setUTCFullYear(2000);
      return {...m, first: m.data[0], made: new Date(1500), bytes: Uint8Array.of(104, 105)};
    }"""
    time = "2024-03-09T17:05:00.123456+05:30"
    rows = [{"kept": time, "moved": time, "data": "AQID"}]
    columns = "kept DATETIME, moved DATETIME, data BYTEA"
    zoned = node("function", expr='convert_tz(kept, "Asia/Kolkata") AS kept')
    assert run(oort, rows, zoned, script(source), columns=columns).rows == [
        {
            "kept": time,
            "moved": "2000-03-09T11:35:00.123Z",
            "data": "AQID",
            "first": 1,
            "made": "1970-01-01T00:00:01.5Z",
            "bytes": "aGk=",
        }
    ]


def test_whole_numbers_are_integers_that_divide_as_floats(oort):
    nodes = script("exec = () => ({n: 3.5 * 2})"), node("pick", fields=["n", "n / 2 AS half"])
    assert run(oort, [{}], *nodes).lines == ['{"n":7,"half":3.5}']


def test_what_has_no_exact_counterpart_is_mended(oort):
    source = r"exec = () => ({s: 'a\ud800', gone: undefined, a: [undefined, NaN, -0], 7: 1})"
    outcome = run(oort, [{}], script(source))
    assert outcome.rows == [{"7": 1, "s": "a\ufffd", "a": [None, None, 0]}]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("throw new Error('overspeed')", "line 3: Error: overspeed"),
        ("throw 'plain'", "plain"),
        ("throw 'é'.repeat(1e6)", "éé"),
        ("m.a.b.c", "line 3: TypeError"),
        ("(function f() { f(); })()", "too much recursion"),
        ("Promise.resolve().then(() => 1)", "cannot wait for a promise"),
        ("for (;;) try { for (;;); } catch {} finally { continue; }", "timeout of 100 ms"),
        ("/(a+)+$/.test('a'.repeat(60) + 'b')", "timeout"),
        ("return {get x() { for (;;); }}", "timeout"),
        ("throw {toString() { for (;;); }}", "timeout"),
        ("return 5", "exec must return an object, not 5"),
        ("m.self = m", "cyclic"),
        ("for (let i = 0; i < 128; i++) m = {m}", "nests deeper than 128"),
        ("for (let i = 0; i < 60; i++) m = {a: [m, m]}", "larger than maxMemory"),
        ("m.a = new Array(4e9)", "larger than maxMemory"),
        ("m.x = 2n ** 64n", "BigInt of more than 64 bits"),
        ("m.x = 1 / 0", "infinite"),
        ("m.x = new Map()", "class Map, which is not data"),
        ("m.x = exec", "class Function, which is not data"),
        ("m.x = Symbol()", "Symbol, which is not data"),
        (r"m['\ud800'] = m['\ud801'] = 1", "keys that are not valid Unicode"),
    ],
)
def test_a_failure_costs_one_row_and_gives_its_reason(oort, fault, reason):
    source = f"let calls = 0;\nfunction exec(m) {{ m.calls = ++calls;\nif (m.n == 1) {{ {fault} }}"
    timeout = 100 if "timeout" in reason else 10_000
    faulty = script(source + "\nreturn m; }", timeout=timeout, maxMemory=8 << 20)
    outcome = run(oort, numbered(3), faulty)
    assert outcome.rows == [{"n": 0, "calls": 1}, {"n": 2, "calls": 3}]
    assert reason in outcome.log
    assert len(outcome.log) < 2000


@pytest.mark.parametrize(
    "hoard", ["{i}", "i", "new Uint8Array(1e5)", "('x'.repeat(1e4) + i).toUpperCase()"]
)
def test_a_call_that_hoards_memory_is_stopped(oort, hoard):
    source = f"""let calls = 0;
    function exec(m) {{
      calls++;
      for (let all = [], i = 0; m.n == 1; i++) all.push({hoard});
      return {{calls}};
    }}"""
    outcome = run(oort, numbered(3), script(source, timeout="3s", maxMemory=8 << 20))
    assert outcome.rows == [{"calls": 1}, {"calls": 3}]
    assert "needs more than maxMemory" in outcome.log


def test_garbage_does_not_count_as_memory(oort):
    source = "let last; function exec(m) { last = new Uint8Array(1 << 20); return m; }"
    assert run(oort, numbered(100), script(source, maxMemory=8 << 20)).rows == numbered(100)


def test_globals_that_outgrow_the_limit_start_afresh(oort):
    source = "const all = []; exec = () => ({held: all.push(new Uint8Array(3 << 20))})"
    outcome = run(oort, numbered(8), script(source, maxMemory=8 << 20))
    assert [row["held"] for row in outcome.rows] == [1, 2, 1, 2, 1, 2]
    assert "for its globals, which start afresh" in outcome.log


def test_a_slow_regular_expression_may_use_its_time(oort):
    source = "exec = () => ({matches: /(a+)+$/.test('a'.repeat(22) + 'b')})"
    assert run(oort, [{}], script(source, timeout="30s")).rows == [{"matches": False}]


def test_the_timeout_is_for_each_call(oort):
    source = "function exec(m) { for (const end = Date.now() + 30; Date.now() < end;); return m; }"
    assert run(oort, numbered(15), script(source, timeout=100)).rows == numbered(15)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("function exec(m) {\n  return m +;\n}", "line 2: SyntaxError"),
        ("function run(m) { return m; }", "must define a function exec"),
        ("var exec = 5", "must define a function exec"),
        (f"{IDENTITY}\n\nmissing()", "line 3: ReferenceError: missing is not defined"),
        (f"{IDENTITY} for (;;);", "timeout"),
        (f"import fs from 'fs'; {IDENTITY}", "SyntaxError"),
    ],
)
def test_a_script_that_cannot_start_refuses_the_rule(oort, source, reason):
    outcome = run(oort, numbered(1), script(source, timeout=100))
    assert outcome.status != 0
    assert outcome.rows == []
    assert reason in outcome.log


def test_a_script_has_the_language_and_nothing_more(oort):
    source = "exec = () => ({names: Object.getOwnPropertyNames(globalThis)})"
    names = set(run(oort, [{}], script(source)).rows[0]["names"])
    assert {"Math", "JSON", "BigInt"} <= names
    assert not names & {"WebAssembly", "SharedArrayBuffer", "Debugger"}
    assert {name for name in names if name[0].islower()} == {
        *("exec", "globalThis", "undefined", "eval", "escape", "unescape"),
        *("isFinite", "isNaN", "parseFloat", "parseInt"),
        *("decodeURI", "decodeURIComponent", "encodeURI", "encodeURIComponent"),
    }
