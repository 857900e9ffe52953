"""The binary and urlencoded formats, and every format as lone messages."""

import base64

import pytest

from support.files import convert, file_ruleset, read, rows_of
from support.mosquitto import Broker


def test_a_binary_file_is_one_row(oort):
    content = bytes(range(256)) * 1000
    assert rows_of(oort, content, format="binary") == [{"self": base64.b64encode(content).decode()}]


def test_binary_takes_the_name_of_its_declared_column(oort):
    sql = 'CREATE STREAM s (image BYTEA) WITH (FORMAT="binary"); SELECT image FROM s'
    assert rows_of(oort, "valve", sql) == [{"image": "dmFsdmU="}]


def test_binary_lines_pass_through(oort):
    source = {"format": "binary", "fileType": "lines"}
    written = convert(oort, b"\xff\x00a\r\n\nb", source=source, sink={"format": "binary"})
    assert written == b"\xff\x00a\nb\n"


def test_forms_are_read(oort):
    text = "site=hall+east&unit=%C2%B0C&t=21.5&note=&flag\na=1&b=x=y&&a=2&sum=1%2B1\n"
    assert rows_of(oort, text, format="urlencoded") == [
        {"site": "hall east", "unit": "°C", "t": "21.5", "note": "", "flag": ""},
        {"a": ["1", "2"], "b": "x=y", "sum": "1+1"},
    ]


@pytest.mark.parametrize(
    ("line", "reason"),
    [("a=%zz", "hex digits"), ("a=%", "hex digits"), ("a=%FF", "UTF-8"), ("a" * (17 << 20), "max")],
    ids=range(4),
)
def test_a_bad_form_costs_only_itself(oort, line, reason):
    outcome = read(oort, f"a=1\n{line}\na=3\n", format="urlencoded")
    assert (outcome.rows, outcome.bad_lines) == ([{"a": "1"}, {"a": "3"}], [2])
    assert reason in outcome.errors


def test_forms_are_written_with_sorted_keys(oort):
    row = '{"z":"a b&c+°","l":["x",2],"n":null,"a":12.5,"o":{"k":true}}'
    written = convert(oort, row, sink={"format": "urlencoded"})
    assert written == b"a=12.5&l=x&l=2&n=&o=%7B%22k%22%3Atrue%7D&z=a+b%26c%2B%C2%B0\n"


@pytest.mark.parametrize("name", ["binary", "urlencoded"])
def test_a_format_of_one_row_asks_for_send_single(oort, name):
    (oort.folder / "in").write_text('{"self":"x"}')
    assert "sendSingle" in oort.run(file_ruleset(sink={"format": name, "sendSingle": False})).stderr


def relay(oort, payloads, count, options="", **sink):
    """The first `count` payloads that a rule sends on, from one MQTT topic to another."""
    with Broker(oort.folder / "broker") as broker:
        results = broker.collect("out")
        action = {"server": broker.url, "topic": "out", "sendSingle": True, **sink}
        oort.start(
            {
                "streams": [f'CREATE STREAM s () WITH (TYPE="mqtt", DATASOURCE="in"{options})'],
                "sourceConfig": {"mqtt": {"default": {"server": broker.url}}},
                "rules": [{"id": "r", "sql": "SELECT * FROM s", "actions": [{"mqtt": action}]}],
            }
        )
        broker.wait_for_subscription("in")
        broker.publish("in", payloads)
        return [message.payload.decode() for message in results.wait(count)]


def test_a_json_message_is_one_object_or_one_array(oort):
    payloads = ['[{"a":1},{"a":2}]', '{"a":0}{"a":0}', '[{"a":0},7]', "", '\ufeff{"a":3}']
    assert relay(oort, payloads, 3) == ['{"a":1}', '{"a":2}', '{"a":3}']


def test_delimited_messages_are_read(oort):
    payloads = ['pump,"hall, east",21.5,"1,2"\r\n', 'x,"cut', "fan\n007"]
    assert relay(oort, payloads, 3, ', FORMAT="delimited"') == [
        '{"col0":"pump","col1":"hall, east","col2":21.5,"col3":"1,2"}',
        '{"col0":"fan"}',
        '{"col0":"007"}',
    ]


def test_delimited_messages_keep_each_cell_in_its_place(oort):
    rows = [{"m": "=x", "k": 1}, {"m": "y"}, {"a": 0, "k": 2}]
    assert relay(oort, rows, 3, format="delimited") == ["1,=x", ",y", "2,,0"]


def test_each_delimited_message_may_have_a_header(oort):
    sent = relay(oort, [{"b": 1, "a": 2}] * 2, 2, format="delimited", hasHeader=True)
    assert sent == ["a,b\n2,1"] * 2


def test_a_form_has_numbers_where_they_are_declared(oort):
    sql = (
        'CREATE STREAM s (n BIGINT, t FLOAT, id STRING) WITH (FORMAT="urlencoded"); SELECT * FROM s'
    )
    outcome = read(oort, "n=-3&t=21.5&id=1.50\nn=many\nn=&t=2&id=\n", sql)
    assert outcome.rows == [{"n": -3, "t": 21.5, "id": "1.50"}, {"n": None, "t": 2, "id": ""}]
    assert outcome.bad_lines == [2]
