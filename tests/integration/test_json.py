import json
import random

import pytest

from support.files import convert, read, rows_of, trickle

ROWS = [{"a": 1, "b": {"c": [1, {"d": "}{\\"}]}}, {"a": 2, "b": 'x"],\n'}, {"a": 3, "b": None}]
LINES = [json.dumps(row) for row in ROWS]
MEBIBYTE = 1 << 20

SHAPES = {
    "lines": "\n".join(LINES) + "\n",
    "no final line break": "\n".join(LINES),
    "byte order mark and CRLF": "\ufeff" + "\r\n".join(LINES) + "\r\n",
    "blank lines": "\n  \n" + "\n\n \t\n".join(LINES) + "\n\n",
    "carriage returns": "\r".join(LINES),
    "one array": json.dumps(ROWS),
    "pretty array": json.dumps(ROWS, indent=2),
    "pretty array without indentation": json.dumps(ROWS, indent=0),
    "trailing comma": "[" + ",\n".join(LINES) + ",\n]",
    "lines of arrays": f"[{LINES[0]},{LINES[1]}]\n[]\n[{LINES[2]}]\n",
    "array of arrays": json.dumps([ROWS[:2], ROWS[2:]]),
    "pretty objects": "\n".join(json.dumps(row, indent=4) for row in ROWS),
    "concatenated": "".join(LINES),
    "joined files": f"{LINES[0]}\n{LINES[1]}{LINES[2]}\n",
    "a line, then pretty objects": f"{LINES[0]}\n{json.dumps(ROWS[1], indent=1)}\n{LINES[2]}",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_rows(oort, shape):
    assert rows_of(oort, SHAPES[shape]) == ROWS


def test_results_do_not_depend_on_where_reads_are_cut(oort):
    text = '\ufeff{"a":"\\"}"}\r\n{"a":2}{"a":3}\n{"a":\n[{"a":4},{"a\n{\n "a":5\n}\n[{"a":6}'
    whole, trickled = read(oort, text), trickle(oort, text)
    assert [row["a"] for row in whole.rows] == ['"}', 2, 3, 4, 5, 6]
    assert (trickled.rows, trickled.bad_lines) == (whole.rows, whole.bad_lines)


@pytest.mark.parametrize("before", [0, 2])
def test_a_line_cut_anywhere_costs_only_itself(oort, before):
    whole = '{"a":[1,{"b":"x"}],"c":{"d":2}}'
    lines = ['{"n":0}'] * before
    for size in range(1, len(whole)):
        lines += [whole[:size], f'{{"n":{size}}}']
    outcome = read(oort, "\n".join(lines), format="json")
    assert [row["n"] for row in outcome.rows] == [0] * before + list(range(1, len(whole)))
    assert outcome.bad_lines == list(range(before + 1, len(lines), 2))
    assert outcome.status == 1


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b"hello", "does not start with { or ["),
        (b"42", "found a number"),
        (b'"text"', "found text"),
        (b"[7]", "found a number"),
        (b'[[{"a":1},7]]', "found an array that holds a number"),
        (b'{"a":NaN}', "NaN"),
        (b'{"a":1e999}', "out of range"),
        (b'{"a":"\xe9"}', "not UTF-8"),
        (b'{"a":"\\q"}', "bad escape"),
        (b'{"unread":tru}', "true, false or null"),
    ],
)
def test_a_bad_line_is_reported_with_its_cause(oort, line, reason):
    outcome = read(oort, b'{"a":1}\n' + line + b'\n{"a":3}\n', "SELECT a FROM s")
    assert outcome.rows == [{"a": 1}, {"a": 3}]
    assert outcome.bad_lines == [2]
    assert reason in outcome.errors


def test_a_log_that_starts_in_mid_line_is_still_json(oort):
    outcome = read(oort, 'ure":21.5}\n{"a":1}\n')
    assert (outcome.rows, outcome.bad_lines) == ([{"a": 1}], [1])


def test_the_inner_objects_of_a_broken_one_are_not_rows(oort):
    text = '[\n  {\n    "a": "cut,\n    "b": [\n      {"a": 9}\n    ]\n  },\n  {"a": 2}\n]\n'
    outcome = read(oort, text)
    assert (outcome.rows, outcome.bad_lines) == ([{"a": 2}], [2])


@pytest.mark.parametrize("end", ["", ",", ',\n{"a":'])
def test_a_truncated_array_is_reported(oort, end):
    outcome = read(oort, '[\n{"a":1},\n{"a":2}' + end)
    assert outcome.rows == [{"a": 1}, {"a": 2}]
    assert len(outcome.bad_lines) == 1
    assert "cut short" in outcome.errors


def test_an_array_may_be_larger_than_a_message(oort):
    rows = [{"n": n, "pad": "x" * 1000} for n in range(20_000)]
    found = rows_of(oort, json.dumps(rows), "SELECT n FROM s")
    assert found == [{"n": n} for n in range(20_000)]


@pytest.mark.parametrize(("layout", "line"), [("{}\n{}\n{}\n", 2), ("[{},{},{}]", 1)])
def test_an_oversized_message_is_skipped(oort, layout, line):
    large = json.dumps({"a": "x" * 17 * MEBIBYTE})
    outcome = read(oort, layout.format('{"a":1}', large, '{"a":3}'))
    assert (outcome.rows, outcome.bad_lines) == ([{"a": 1}, {"a": 3}], [line])
    assert "maxMessageBytes" in outcome.errors


def test_nesting_is_limited(oort):
    def nested(depth):
        return '{"a":' * depth + "1" + "}" * depth + "\n"

    outcome = read(oort, nested(128) + nested(129) + nested(100_000) + nested(1))
    assert outcome.rows == [json.loads(nested(128)), {"a": 1}]
    assert outcome.bad_lines == [2, 3]
    assert "nested deeper than 128" in outcome.errors


def test_integers_stay_exact_and_larger_ones_become_floats(oort):
    exact = {"a": 2**63 - 1, "b": -(2**63), "c": 2**64 - 1, "d": 2**53 + 1}
    text = json.dumps(exact | {"e": 2**64, "f": [-(2**70)], "g": f'"{2**70}'})
    [row] = rows_of(oort, text, "SELECT *, e > c AS larger, 7 / (d - d + 2) AS half FROM s")
    assert {key: row[key] for key in exact} == exact
    assert (float(row["e"]), float(row["f"][0]), row["g"]) == (2.0**64, -(2.0**70), f'"{2**70}')
    assert (row["larger"], row["half"]) == (True, 3.5)


def test_the_last_of_duplicate_keys_wins(oort):
    text = '{"a":1,"b":{"a":5,"a":6},"\\u0061":2}\n'
    assert convert(oort, text) == b'{"a":2,"b":{"a":6}}\n'
    assert rows_of(oort, text, "SELECT a FROM s") == [{"a": 2}]


def test_keys_may_change_order_and_come_and_go(oort):
    generator = random.Random(1)
    keys = ["", "a", "ab", "ba", 'q"', "ü", "k" * 50, *(f"key{'_' * n}{n % 3}" for n in range(20))]
    rows = [
        {key: {key: n} if n % 3 == 0 else n for key in generator.sample(keys, n % len(keys))}
        for n in range(3000)
    ]
    text = "\n".join(map(json.dumps, rows))
    assert [list(row.items()) for row in rows_of(oort, text)] == [list(r.items()) for r in rows]
    wanted = [{key: row[key] for key in ("ab", "ba") if key in row} for row in rows]
    assert rows_of(oort, text, "SELECT ab, ba FROM s") == wanted


def test_endless_new_keys_and_very_wide_rows(oort):
    rows = [{f"k{n}": n, "a": n} for n in range(30_000)]
    rows.append({f"w{n}": n for n in range(100_000)} | {"a": -1})
    text = "\n".join(map(json.dumps, rows))
    assert rows_of(oort, text) == rows
    assert rows_of(oort, text, "SELECT a FROM s") == [{"a": row["a"]} for row in rows]


def test_every_character_survives(oort):
    characters = [*map(chr, range(128)), "é", "\u2028", "🔥"]
    rows = [{f"{c}k": "x" * n + c + "y" * n} for c in characters for n in (0, 7, 8)]
    assert rows_of(oort, "\n".join(map(json.dumps, rows))) == rows


def test_bytes_and_times_are_written_as_text(oort):
    stream = 'CREATE STREAM s (raw BYTEA, at DATETIME) WITH (STRICT_VALIDATION="true"); '
    rows = rows_of(oort, '{"raw":"/+8=","at":1710003900250}', stream + "SELECT * FROM s")
    assert rows == [{"raw": "/+8=", "at": "2024-03-09T17:05:00.25Z"}]


def test_utf16_is_named(oort):
    outcome = read(oort, '{"a":1}\n'.encode("utf-16"))
    assert outcome.status != 0
    assert "UTF-16" in outcome.errors


ODD_LINES = {
    "two objects": ('{"a":-1} {"a":-2}', [{"a": -1}, {"a": -2}]),
    "huge integer": (json.dumps({"a": 2**64 + 1}), [{"a": 2**64}]),
    "large": (json.dumps({"a": "x" * 20000}), [{"a": "x" * 20000}]),
    "array": ('[{"a":-1}]', [{"a": -1}]),
    "open object": ('{"a":{"b":1}', []),
    "open string": ('{"a":"}', []),
    "spare bracket": ('{"a":1}}', []),
    "bad word": ('{"a":nul}', []),
    "too deep": ('{"a":' * 130 + "1" + "}" * 130, []),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("kind", ODD_LINES)
def test_an_odd_line_among_many_leaves_its_neighbours_alone(oort, kind, line_end):
    odd_line, odd_rows = ODD_LINES[kind]
    places = [3, 4, 900, 4000, 4999, 5000]
    lines, rows = [], []
    for number in range(1, 5001):
        lines.append(odd_line if number in places else json.dumps({"a": number}))
        rows += odd_rows if number in places else [{"a": number}]
    outcome = read(oort, line_end.join(lines) + line_end)
    assert outcome.rows == rows
    assert outcome.bad_lines == ([] if odd_rows else places)
