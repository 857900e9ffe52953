import json
import shutil
import signal

import pytest

from support.mosquitto import Broker
from support.oort import BUILD, ROOT, Oort, json_lines
from support.waiting import wait_for

FILE_STREAM = 'CREATE STREAM f () WITH (TYPE="file", DATASOURCE="in.jsonl")'
TO_OUT = [{"file": {"path": "out.jsonl", "sendSingle": True}}]


def write_input(oort, rows):
    (oort.folder / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def output(oort):
    return json_lines((oort.folder / "out.jsonl").read_text())


def with_plugins(oort, folder):
    path = oort.folder / "config.yaml"
    path.write_text(f"basic:\n  pluginFolders: [{folder}]\n")
    return ["--config", path]


def test_the_demo_finds_the_open_door(oort):
    shutil.copytree(ROOT / "etc" / "examples" / "cold_room", oort.folder, dirs_exist_ok=True)
    for _ in range(2):
        result = oort.call("run", "rules.yaml", "--afresh")
        assert result.returncode == 0, result.stderr
        rows = json_lines(result.stdout)
        assert [(row["room"], row["door"]) for row in rows if "door" in row] == [("dairy", "open")]
        assert len([row for row in rows if "mean" in row]) == 4


def test_a_graph_rule_keeps_order_through_an_outage_of_the_output_broker(oort):
    rows = [{"n": n, "co2": 900 + n % 300} for n in range(3000)]
    with (
        Broker(oort.folder / "in") as inbound,
        Broker(oort.folder / "out", persistence=True) as outbound,
    ):
        nodes = {
            "room": {"type": "source", "nodeType": "mqtt", "props": {"datasource": "room"}},
            "stale": {"type": "operator", "nodeType": "filter", "props": {"expr": "co2 > 1000"}},
            "out": {
                "type": "sink",
                "nodeType": "mqtt",
                "props": {"server": outbound.url, "topic": "out", "sendSingle": True},
            },
        }
        graph = {
            "nodes": nodes,
            "topo": {"sources": ["room"], "edges": {"room": ["stale"], "stale": ["out"]}},
        }
        collector = outbound.collect("out")
        running = oort.start(
            {
                "sourceConfig": {"mqtt": {"default": {"server": inbound.url}}},
                "rules": [{"id": "r", "graph": graph}],
            }
        )
        inbound.wait_for_subscription("room")
        want = [row for row in rows if row["co2"] > 1000]
        inbound.publish("room", rows[:900])
        collector.wait(3 * 199)
        outbound.stop()
        running.wait_for_log("sink out is down")
        inbound.publish("room", rows[900:2000])
        outbound.start()
        inbound.publish("room", rows[2000:])
        wait_for(lambda: collector.rows()[-1] == want[-1], "the last row")
        assert list({row["n"]: row for row in collector.rows()}.values()) == want
        assert running.stop() == 0


def test_without_a_plugin_other_rules_run_and_the_lack_is_named(oort):
    prefix = oort.folder / "prefix"
    shutil.copytree(BUILD / "lib", prefix / "lib", ignore=shutil.ignore_patterns("mqtt.so"))
    (prefix / "bin").mkdir()
    bare = Oort(oort.folder, shutil.copy(oort.program, prefix / "bin"))
    write_input(oort, [{"a": 1}])
    result = bare.run(
        {
            "streams": [FILE_STREAM, 'CREATE STREAM m () WITH (DATASOURCE="t")'],
            "rules": [
                {"id": "radio", "sql": "SELECT * FROM m", "actions": [{"nop": {}}]},
                {"id": "copy", "sql": "SELECT * FROM f", "actions": TO_OUT},
            ],
        }
    )
    assert output(oort) == [{"a": 1}]
    assert "rule radio cannot run: stream m: there is no source mqtt: no plugin in" in result.stderr
    assert result.returncode == 1


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("other_major", "it was built for plugin ABI 2.0, and this host has ABI 1.0"),
        ("later_minor", "it was built for plugin ABI 1.1, and this host has ABI 1.0"),
        ("without_entry", "it is no plugin: it declares no ABI version"),
        ("crashes", "it crashed while loading"),
    ],
)
def test_a_library_that_does_not_fit_is_named_and_harms_nothing(oort, name, complaint):
    folder = BUILD / "test-plugins" / name
    result = oort.call("query", "SELECT a FROM s", *with_plugins(oort, folder), stdin='{"a":1}')
    assert f"ignoring {folder / name}.so: {complaint}" in result.stderr
    assert (result.stdout, result.returncode) == ('{"a":1}\n', 0)


def test_a_file_that_is_no_library_is_named(oort):
    (oort.folder / "notes.so").write_text("hello")
    result = oort.call("plugin", "list", *with_plugins(oort, oort.folder))
    assert "notes.so: it is no plugin for this host's ABI 1.0" in result.stderr


def test_a_plugin_in_plain_c_works(oort):
    options = with_plugins(oort, BUILD / "test-plugins" / "plain_c")
    assert oort.query("SELECT twice(a) FROM s", [{"a": 21}], *options) == [{"twice": 42}]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_mid_file_neither_loses_nor_repeats_a_row(oort, how):
    write_input(oort, ({"n": n} for n in range(300_000)))
    ruleset = {
        "streams": [FILE_STREAM],
        "rules": [{"id": "r", "sql": "SELECT n FROM f", "actions": TO_OUT}],
    }
    running = oort.start(ruleset)
    running.wait_for_log("stream f is up")
    assert running.stop(how) == 0
    assert oort.run(ruleset).returncode == 0
    assert output(oort) == [{"n": n} for n in range(300_000)]


def test_the_simulator_feeds_the_log(oort):
    result = oort.run(
        {
            "sourceConfig": {
                "simulator": {
                    "default": {"data": [{"a": 1}, {"a": 2}], "interval": 1, "loop": False}
                }
            },
            "streams": ['CREATE STREAM s () WITH (TYPE="simulator")'],
            "rules": [
                {
                    "id": "r",
                    "sql": "SELECT a * 2 AS b FROM s",
                    "actions": [{"log": {}}, {"nop": {}}],
                }
            ],
        }
    )
    assert result.stderr.index('sink result for rule r: [{"b":2}]') < result.stderr.index(
        '[{"b":4}]'
    )
    assert "sink nop_1: 2 messages delivered" in result.stderr


def test_takes_a_ruleset_as_ekuiper_exports_it(oort):
    write_input(oort, [{"a": 1}])
    rule = json.dumps({"id": "r", "sql": "SELECT * FROM f", "actions": TO_OUT})
    assert (
        oort.run({"streams": {"f": FILE_STREAM}, "tables": {}, "rules": {"r": rule}}).returncode
        == 0
    )
    assert output(oort) == [{"a": 1}]


@pytest.mark.parametrize(
    ("config", "status", "message"),
    [
        ("store: {type: redis}", 1, "store: the setting type must be one of sqlite, not redis"),
        ("basic: {timezone: Mars/Olympus}", 1, "there is no time zone Mars/Olympus"),
        ("sink:\n  maxDiskCach: 5", 0, "ignoring maxDiskCach; did you mean maxDiskCache?"),
        ("basic:\n\tlogLevel: info\n  x: [", 1, "config.yaml: line "),
    ],
)
def test_a_mistake_in_the_configuration_is_named(oort, config, status, message):
    (oort.folder / "config.yaml").write_text(config)
    result = oort.call("query", "SELECT * FROM s", "--config", "config.yaml")
    assert message in result.stderr
    assert result.returncode == status
