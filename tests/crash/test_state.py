import json
import signal

import pytest

from support.mosquitto import Broker
from support.oort import json_lines
from support.waiting import wait_for

WINDOW = (
    "SELECT k, count(*) AS n, sum(v) AS total, max(v - lag(v)) AS leap, window_end() AS at "
    "FROM s GROUP BY k, TUMBLINGWINDOW(ss, 10)"
)
ROWS = [{"ts": 1000 + 250 * n, "k": n % 3, "v": n * n % 17} for n in range(100)]


def live_rules(broker, sql, **options):
    """The rule `echo` shows how far the input has come."""

    def rule(name, text):
        sink = {"server": broker.url, "topic": name, "sendSingle": True}
        return {"id": name, "sql": text, "actions": [{"mqtt": sink}]}

    return {
        "sourceConfig": {"mqtt": {"default": {"server": broker.url}}},
        "streams": ['CREATE STREAM s () WITH (DATASOURCE="in", TIMESTAMP="ts")'],
        "tables": ['CREATE TABLE t () WITH (TYPE="mqtt", DATASOURCE="table", RETAIN_SIZE="9")'],
        "rules": [{**rule("out", sql), "options": options}, rule("echo", "SELECT ts FROM s")],
    }


def distinct(rows):
    return list({json.dumps(row): row for row in rows}.values())


@pytest.mark.parametrize(
    ("how", "options"),
    [
        (signal.SIGKILL, {}),
        (signal.SIGKILL, {"checkpointInterval": 1}),
        (signal.SIGTERM, {"qos": 0}),
    ],
)
def test_a_stop_in_mid_window_gives_the_undisturbed_result(oort, how, options):
    undisturbed = oort.query(WINDOW, ROWS, "--time", "ts")
    with Broker(oort.folder / "broker") as broker:
        ruleset = live_rules(broker, WINDOW, isEventTime=True, **options)
        results, echo = broker.collect("out"), broker.collect("echo")
        for part in (ROWS[:17], ROWS[17:55], ROWS[55:]):
            running = oort.start(ruleset)
            running.wait_for_log("stream s is up")
            broker.publish("in", part)
            wait_for(lambda part=part: {"ts": part[-1]["ts"]} in echo.rows(), "the input to pass")
            # A lone row behind it shows that the broker has had the acknowledgements.
            broker.publish("in", [{"ts": -1}])
            running.wait_for_log("came later than")
            running.stop(how)
        oort.start(ruleset)
        broker.publish("in", [{"ts": 99_000}])
        wait_for(lambda: len(distinct(results.rows())) >= len(undisturbed), "the last window")
        assert distinct(results.rows()) == undisturbed


def test_a_table_outlasts_a_crash(oort):
    with Broker(oort.folder / "broker") as broker:
        ruleset = live_rules(broker, "SELECT t.name FROM s JOIN t ON s.k = t.k")
        results = broker.collect("out")
        running = oort.start(ruleset)
        broker.wait_for_subscription("table")
        broker.wait_for_subscription("in")
        broker.publish("table", [{"k": 1, "name": "pump"}, {"k": 2, "name": "fan"}])
        wait_for(lambda: broker.publish("in", [{"k": 1}]) or results.messages, "the table to fill")
        running.kill()
        oort.start(ruleset)
        broker.publish("in", [{"k": 2}])
        wait_for(lambda: {"name": "fan"} in results.rows(), "a match from before the crash")


def test_crashes_in_a_file_give_the_undisturbed_windows(oort):
    source, output = oort.folder / "in", oort.folder / "out"
    source.write_text(
        "".join(f'{{"ts":{n * 7},"k":{n % 3},"v":{n % 17}}}\n' for n in range(1_500_000))
    )
    undisturbed = json_lines(oort.call("query", WINDOW, source, "--time", "ts").stdout)
    actions = [{"file": {"path": "out", "sendSingle": True}}]
    ruleset = {
        "streams": ['CREATE STREAM s () WITH (TYPE="file", DATASOURCE="in", TIMESTAMP="ts")'],
        "rules": [{"id": "r", "sql": WINDOW, "actions": actions, "options": {"isEventTime": True}}],
    }
    for size in (30_000, 90_000):
        running = oort.start(ruleset)
        wait_for(lambda size=size: output.exists() and output.stat().st_size > size, "some output")
        running.kill()
    assert oort.run(ruleset).returncode == 0
    whole_lines = [line for line in output.read_text().splitlines() if line.endswith("}")]
    assert distinct(map(json.loads, whole_lines)) == undisturbed


def test_state_is_not_given_to_a_query_that_differs_only_in_over(oort):
    with Broker(oort.folder / "broker") as broker:
        collector = broker.collect("out")
        for run, over in enumerate(["", "OVER (PARTITION BY k, v)", "OVER (PARTITION BY k)"], 1):
            running = oort.start(live_rules(broker, f"SELECT v, lag(v) {over} AS was FROM s"))
            running.wait_for_log("stream s is up")
            broker.publish("in", [{"ts": run, "k": 1, "v": run}])
            collector.wait(run)
            assert running.stop() == 0
        assert [row.get("was") for row in collector.rows()] == [None] * 3
