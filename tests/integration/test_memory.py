"""The memory source and sink, which chain rules."""

import json
import signal

import pytest

from support.mqtt_rules import numbered
from support.oort import json_lines
from support.waiting import wait_for


def stream(name, topic):
    return f'CREATE STREAM {name} () WITH (TYPE="memory", DATASOURCE="{topic}")'


def publisher(topic, sql="SELECT * FROM s", name="publisher", **settings):
    action = {"topic": topic, "sendSingle": True, **settings}
    return {"id": name, "sql": sql, "actions": [{"memory": action}]}


def reader(sql="SELECT * FROM m", name="out", **settings):
    action = {"path": name, "sendSingle": True, **settings}
    return {"id": name, "sql": sql, "actions": [{"file": action}]}


def ruleset(streams, rules):
    """These streams and rules, beside the stream `s` on the file `in`."""
    return {
        "streams": ['CREATE STREAM s () WITH (TYPE="file", DATASOURCE="in")', *streams],
        "sourceConfig": {"file": {"default": {"path": "."}}},
        "rules": rules,
    }


def with_late_stream(rules):
    """Adds the stream `late`, whose two rows take longer than the file."""
    slowly = {"data": [{"n": 2}, {"n": 3}], "interval": 200, "loop": False}
    rules["streams"].append('CREATE STREAM late () WITH (TYPE="simulator")')
    rules["sourceConfig"]["simulator"] = {"default": slowly}
    return rules


def write(oort, rows, name="in"):
    (oort.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def output(oort, name="out"):
    path = oort.folder / name
    return json_lines(path.read_text().rpartition("\n")[0]) if path.exists() else []


def run(oort, rows, streams, rules):
    """The log of a run on these rows, which must end by itself."""
    write(oort, rows)
    result = oort.run(ruleset(streams, rules))
    assert result.returncode == 0, result.stderr
    return result.stderr


def test_rows_pass_unchanged_with_their_topic(oort):
    row = {"id": 2**64 - 1, "x": 1.5, "s": "é", "z": None, "o": {"a": [1, {"b": True}]}}
    rules = [publisher("a/b"), reader("SELECT *, meta(topic) AS topic FROM m")]
    log = run(oort, [row], [stream("m", "a/b")], rules)
    assert output(oort) == [{**row, "topic": "a/b"}]
    assert "is down" not in log


def test_each_row_of_a_window_is_a_message(oort):
    windows = publisher("t", "SELECT * FROM s GROUP BY COUNTWINDOW(3)", sendSingle=False)
    run(oort, numbered(6), [stream("m", "t")], [windows, reader(sendSingle=False)])
    assert output(oort) == [[row] for row in numbered(6)]


def test_wildcards_match_whole_levels_of_templated_topics(oort):
    topics = ["a", "a/", "a/b", "a/b/c", "xa/b", "a/x/c", "/b", "ab"]
    expected = {
        "a/b": ["a/b"],
        "a/+": ["a/", "a/b"],
        "a/#": ["a", "a/", "a/b", "a/b/c", "a/x/c"],
        "+/b": ["a/b", "xa/b", "/b"],
        "a/+/c": ["a/b/c", "a/x/c"],
        "+": ["a", "ab"],
        "#": topics,
    }
    streams = [stream(f"m{n}", pattern) for n, pattern in enumerate(expected)]
    readers = [reader(f"SELECT meta(topic) AS t FROM m{n}", f"o{n}") for n in range(len(streams))]
    run(oort, [{"t": topic} for topic in topics], streams, [publisher("{{.t}}"), *readers])
    for n, (pattern, matched) in enumerate(expected.items()):
        assert [row["t"] for row in output(oort, f"o{n}")] == matched, pattern


@pytest.mark.parametrize(
    ("topic", "settings", "reason"),
    [
        ("a/+", {}, "must not have + or #"),
        ("{{.x}}/#", {}, "must not have + or #"),
        ("t", {"rowkindField": "op"}, "rowkindField needs keyField"),
    ],
)
def test_a_bad_sink_is_refused(oort, topic, settings, reason):
    write(oort, [])
    result = oort.run(ruleset([], [publisher(topic, **settings)]))
    assert result.returncode != 0
    assert reason in result.stderr


@pytest.mark.parametrize("topic", ["a/#/b", "a+/b", "a#"])
def test_a_wildcard_out_of_place_is_refused(oort, topic):
    result = oort.run(ruleset([stream("m", topic)], [reader()]))
    assert result.returncode != 0
    assert "+ must be a whole level" in result.stderr


def test_rows_that_nobody_reads_are_delivered(oort):
    stopped = {**reader(), "triggered": False}
    run(oort, numbered(3), [stream("m", "t")], [publisher("t"), stopped])
    run(oort, numbered(4), [stream("m", "t")], [publisher("t"), reader()])
    assert output(oort) == [{"n": 3}]


def test_a_stream_that_nothing_feeds_ends(oort):
    stopped = {**publisher("t"), "triggered": False}
    run(oort, numbered(3), [stream("m", "t")], [stopped, publisher("u", name="other"), reader()])
    assert output(oort) == []


def test_a_chain_ends_in_order_and_flushes_its_windows(oort):
    window = "GROUP BY TUMBLINGWINDOW(dd, 1)"
    rules = [
        reader(f"SELECT sum(total) AS total FROM last {window}"),
        publisher("u", f"SELECT sum(n) AS total FROM m {window}", name="middle"),
        publisher("t"),
    ]
    run(oort, numbered(100), [stream("m", "t"), stream("last", "u")], rules)
    assert sum(row["total"] for row in output(oort)) == 4950


@pytest.mark.parametrize(("raw", "clean"), [("raw/%s", "clean/%s"), ("x/%s/raw", "x/%s/clean")])
def test_fixed_text_shows_that_a_rule_does_not_feed_itself(oort, raw, clean):
    streams = [stream("middle", raw % "+"), stream("m", clean % "+")]
    rules = [
        publisher(raw % "{{.n}}"),
        publisher(clean % "{{.n}}", "SELECT * FROM middle", name="cleaner"),
        reader(),
    ]
    run(oort, numbered(3), streams, rules)
    assert output(oort) == numbered(3)


def test_a_stream_ends_only_with_its_last_publisher(oort):
    rules = [publisher("t"), publisher("t", "SELECT * FROM late", name="second"), reader()]
    write(oort, numbered(2))
    assert oort.run(with_late_stream(ruleset([stream("m", "t")], rules))).returncode == 0
    assert sorted(row["n"] for row in output(oort)) == [0, 1, 2, 3]


def test_a_publisher_whose_input_fails_does_not_keep_the_run_going(oort):
    result = oort.run(ruleset([stream("m", "t")], [publisher("t"), reader()]))
    assert result.returncode != 0


def test_every_reader_gets_each_row_once_and_in_order(oort):
    rows = [{"n": n, "padding": "x" * 200} for n in range(60_000)]
    streams = [stream("m", "t"), stream("everything", "#")]
    rules = [publisher("t"), reader("SELECT n FROM m"), reader("SELECT n FROM everything", "all")]
    run(oort, rows, streams, rules)
    assert output(oort) == output(oort, "all") == numbered(len(rows))


def test_row_kinds_are_metadata_and_a_bad_one_rejects_its_message_alone(oort):
    kinds = ["insert", "update", "remove", "upsert", 7, "delete", None]
    rows = [{"id": n, "op": kind} for n, kind in enumerate(kinds)] + [{"op": "insert"}]
    rules = [
        publisher("t", rowkindField="op", keyField="id"),
        reader("SELECT id, meta(rowkind) AS kind FROM m"),
    ]
    write(oort, rows)
    log = oort.run(ruleset([stream("m", "t")], rules)).stderr
    assert [(row["id"], row["kind"]) for row in output(oort)] == [
        (0, "insert"),
        (1, "update"),
        (3, "upsert"),
        (5, "delete"),
        (6, "upsert"),
    ]
    assert 'op must be insert, update, upsert or delete, not "remove"' in log


def test_an_item_that_is_no_row_is_rejected(oort):
    write(oort, [{"d": [{"n": 0}, 5]}, {"d": [{"n": 1}, {"n": 2}]}])
    log = oort.run(ruleset([stream("m", "t")], [publisher("t", dataField="d"), reader()])).stderr
    assert output(oort) == [{"n": 1}, {"n": 2}]
    assert "a row must be an object, not 5" in log


def test_rows_wait_for_a_reader_that_is_still_loading_its_table(oort):
    write(oort, [{"n": n, "square": n * n} for n in reversed(range(100_000))], "squares")
    table = 'CREATE TABLE t () WITH (TYPE="file", DATASOURCE="squares")'
    rules = [publisher("t"), reader("SELECT t.square FROM m INNER JOIN t ON m.n = t.n")]
    log = run(oort, numbered(3), [table, stream("m", "t")], rules)
    assert output(oort) == [{"square": 0}, {"square": 1}, {"square": 4}]
    assert log.index("sink memory_0 is up") < log.index("stream m is up")
    assert "is down" not in log


def test_a_slow_reader_is_waited_for_and_gets_no_row_twice(oort):
    dawdle = "function exec(m) { for (const end = Date.now() + 100; Date.now() < end;); return m; }"
    nodes = {
        "m": {"type": "source", "nodeType": "memory", "props": {"sourceName": "m"}},
        "slow": {"type": "operator", "nodeType": "script", "props": {"script": dawdle}},
        "out": {"type": "sink", "nodeType": "file", "props": {"path": "out", "sendSingle": True}},
    }
    topology = {"sources": ["m"], "edges": {"m": ["slow"], "slow": ["out"]}}
    slow = {"id": "slow", "graph": {"nodes": nodes, "topo": topology}}
    run(oort, numbered(3), [stream("m", "t")], [publisher("t", ackTimeout=100), slow])
    assert output(oort) == numbered(3)


def test_a_publisher_outlasts_the_rule_that_read_it_as_a_table(oort):
    table = 'CREATE TABLE t () WITH (TYPE="memory", DATASOURCE="t", KIND="lookup", KEY="n")'
    rules = [
        publisher("t", "SELECT * FROM late"),
        reader("SELECT s.n FROM s LEFT JOIN t ON s.n = t.n"),
    ]
    write(oort, numbered(1))
    assert oort.run(with_late_stream(ruleset([table], rules))).returncode == 0
    assert output(oort) == numbered(1)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_chain_that_is_stopped_midway_loses_nothing(oort, how):
    rows = numbered(200_000)
    write(oort, rows)
    rules = [publisher("t"), publisher("u", "SELECT * FROM middle", name="relay"), reader()]
    chain = ruleset([stream("middle", "t"), stream("m", "u")], rules)
    running = oort.start(chain)
    wait_for((oort.folder / "out").exists, "the first row")
    running.stop(how)
    assert len(output(oort)) < len(rows)
    assert oort.run(chain).returncode == 0
    lines = (oort.folder / "out").read_text().splitlines()
    numbers = [json.loads(line)["n"] for line in lines if line.endswith("}")]
    first_arrivals = numbers if how == signal.SIGTERM else list(dict.fromkeys(numbers))
    assert first_arrivals == list(range(len(rows)))
