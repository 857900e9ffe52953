import gzip
import json

import pytest

from support.mosquitto import Broker
from support.oort import json_lines


def run(oort, rows, sink, sql="SELECT * FROM s"):
    (oort.folder / "in").write_text("".join(json.dumps(row) + "\n" for row in rows))
    streams = ['CREATE STREAM s () WITH (TYPE="file", DATASOURCE="in")']
    rules = [{"id": "r", "sql": sql, "actions": [{"file": {"path": "out", **sink}}]}]
    result = oort.run({"streams": streams, "rules": rules})
    assert result.returncode == 0, result.stderr
    return (oort.folder / "out").read_bytes()


NUMBERS = [{"n": n} for n in range(5)]


@pytest.mark.parametrize(
    ("sink", "want"),
    [
        ({"sendSingle": True, "batchSize": 2}, [NUMBERS[:2], NUMBERS[2:4], NUMBERS[4:]]),
        ({"batchSize": 4}, [[[row] for row in NUMBERS[:4]], [[NUMBERS[4]]]]),
        (
            {"sendSingle": True, "batchSize": 3, "dataTemplate": '{"m":{{.n}}}'},
            [[{"m": 0}, {"m": 1}, {"m": 2}], [{"m": 3}, {"m": 4}]],
        ),
        (
            {"sendSingle": True, "batchSize": 5, "dataTemplate": "n={{.n}}"},
            [[f"n={n}" for n in range(5)]],
        ),
    ],
)
def test_batches_and_the_last_half_full_one(oort, sink, want):
    assert json_lines(run(oort, NUMBERS, sink).decode()) == want


def test_a_window_counts_once_in_a_batch(oort):
    output = run(
        oort,
        NUMBERS,
        {"sendSingle": True, "batchSize": 2},
        "SELECT n FROM s GROUP BY COUNTWINDOW(2)",
    )
    assert json_lines(output.decode()) == [NUMBERS[:4], NUMBERS[4:]]


def test_a_row_that_fails_its_template_does_not_take_its_batch_with_it(oort):
    rows = [{"a": [1]}, {"a": []}, {"a": [3]}]
    output = run(oort, rows, {"sendSingle": True, "batchSize": 3, "dataTemplate": "{{index .a 0}}"})
    assert json_lines(output.decode()) == [[1], [3]]
    [letter] = json_lines(oort.call("cache", "show", "--dead", "--data", oort.data).stdout)
    assert (letter["rows"], letter["reason"]) == ([{"a": []}], "index: 0 is outside an array of 0")


def test_compression(oort):
    output = run(oort, NUMBERS, {"sendSingle": True, "compression": "gzip"})
    assert json_lines(gzip.decompress(output).decode()) == NUMBERS


def test_linger_sends_a_half_full_batch_of_a_live_stream(oort):
    with Broker(oort.folder) as broker:
        sink = {
            "server": broker.url,
            "topic": "out",
            "sendSingle": True,
            "batchSize": 100,
            "lingerInterval": "100ms",
        }
        collector = broker.collect("out")
        oort.start(
            {
                "sourceConfig": {"mqtt": {"default": {"server": broker.url}}},
                "streams": ['CREATE STREAM s () WITH (DATASOURCE="in")'],
                "rules": [{"id": "r", "sql": "SELECT * FROM s", "actions": [{"mqtt": sink}]}],
            }
        )
        broker.wait_for_subscription("in")
        broker.publish("in", [NUMBERS])
        assert collector.rows(1) == [NUMBERS]
