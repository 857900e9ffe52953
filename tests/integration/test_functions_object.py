import pytest

from support.expressions import Fails, check, refusal

PACK = {
    "limit": 3.5,
    "fw.ver": None,
    "cells": [
        {"n": 1, "volt": 3.2, "state": "on"},
        {"n": 2, "volt": 3.9, "state": "off", "hot": True},
        {"n": 3, "volt": 4.1, "spare": {"n": 4}},
    ],
}


def test_building(oort):
    check(
        oort,
        [
            ('object_construct("a", 1, x, y, "a", 2)', "b", {"a": 2, "b": None}),
            ("object_construct(x, 1)", None, {}),
            ("object_construct(x, 1)", 5, Fails("key must be text, not 5")),
            ("object(x, y)", ["a", "a"], [1, 2], {"a": 2}),
            ("object(x, y)", ["a"], [1, 2], Fails("differ in number")),
            ("zip(x)", [None, ["a", 1]], {"a": 1}),
            ("zip(x)", [["a", 1, 2]], Fails("[key, value]")),
            ("kvpair_array_to_obj(x)", [{"key": "a", "value": None}], {"a": None}),
            ("kvpair_array_to_obj(x)", [{"key": "a", "value": 1, "b": 2}], Fails("just")),
            ("object_concat(x, y)", None, None, {}),
            ("object_concat(x, y)", {"a": 1, "b": 2}, {"a": None}, {"a": None, "b": 2}),
        ],
    )


def test_taking_apart(oort):
    nested = {"a": {"x": 1, "y": 2, "z": 3}, "a-": 4, "ab": {"x": 5}, "b": 6}
    pick = "object_pick(x, y)"
    check(
        oort,
        [
            ("values(x)", {}, None),
            ("object_size(x)", None, 0),
            ("object_size(x)", [1], Fails("must be an object")),
            ("erase(x, y)", nested, ["ab", "a", "none"], {"a-": 4, "b": 6}),
            ("erase(x, y)", nested, [], None),
            (pick, nested, ["a.z", "a-", "a.x", "b.x"], {"a": {"x": 1, "z": 3}, "a-": 4}),
            (pick, nested, ["ab.x", "ab", "a.none"], {"ab": {"x": 5}}),
            (pick, {}, "a", {}),
            (pick, None, "a", None),
        ],
    )


def test_large_objects_take_no_quadratic_time(oort):
    wide = {f"k{n}": n for n in range(100_000)}
    sql = """SELECT object_size(object_concat(zip(items(o)), parse_json(to_json(o)))) AS joined,
        object_size(erase(o, keys(o))) AS erased, object_size(object_pick(o, keys(o))) AS picked
        FROM s"""
    assert oort.query(sql, [{"o": wide}]) == [{"joined": 100_000, "erased": 0, "picked": 100_000}]


def test_json_text(oort):
    check(
        oort,
        [
            (
                "to_json(x)",
                {"b": [2**64 - 1, 1.5], "a": None},
                f'{{"b":[{2**64 - 1},1.5],"a":null}}',
            ),
            ("to_json(x)", 'a"\n', r'"a\"\n"'),
            ("to_json(x)", [], None),
            ("parse_json(x) / 2", " 7 ", 3.5),
            ("parse_json(x)", '{"a": 1, "b": "\\u00e9", "a": 2}', {"a": 2, "b": "é"}),
            ("parse_json(x)", "null", None),
            ('parse_json(decode(x, "base64"))', "WzFd", [1]),
            ("parse_json(x)", "[1,", Fails("not valid JSON")),
            ("parse_json(x)", "", Fails("not valid JSON")),
            ("parse_json(x)", "[" * 5000 + "]" * 5000, Fails("nested deeper")),
        ],
    )


def test_json_paths(oort):
    paths = [
        ("$.cells[-1].spare", {"n": 4}),
        ("$['cells'][0][state]", "on"),
        ('$["fw.ver"]', None),
        ("$.cells[3]", Fails("nothing matches")),
        ("$.cells[*].state", ["on", "off"]),
        ("$.cells[2].spare.*", [4]),
        ("$.cells[2, 7, 0].n", [3, 1]),
        ("$.cells[-2:].n", [2, 3]),
        ("$.cells[::2].n", [1, 3]),
        ("$.cells[::-1].n", [3, 2, 1]),
        ("$.limit[0:1]", []),
        ("$..n", [1, 2, 3, 4]),
        ("$.cells[?(@.volt > $.limit && @.n != 3)].n", [2]),
        ("$.cells[? @.n == 1 || @.n == 2 && @.hot].n", [1, 2]),
        ("$.cells[? !@.hot].n", [1, 3]),
        ("$.cells[? @.state != 'on'].n", [2]),
        ('$.cells[? @.state =~ "^of+$"].n', [2]),
        ("$.cells[? @.n * 2 - 1 - 1 >= 4].n", [3]),
        ("cells", Fails('expected $ at "cells"')),
        ("$.cells[0", Fails("expected ] at the end")),
        ("$.cells[? @.n >]", Fails("expected a value")),
        ("$['a\\", Fails("closing quote")),
        ("$[?" + "(" * 500, Fails("nested too deeply")),
        ("$" + ".a" * 5000, Fails("longer than")),
    ]
    check(oort, [("json_path_query(x, y)", PACK, path, result) for path, result in paths])


def test_first_match_and_existence(oort):
    check(
        oort,
        [
            ('json_path_query(x, "$.a")', None, Fails("not NULL")),
            ('json_path_query_first(x, "$.limit")', PACK, 3.5),
            ('json_path_query_first(x, "$.a")', '{"a": [7, 8]}', 7),
            ('json_path_query_first(x, "$.none[*]")', PACK, Fails("nothing matches")),
            ('json_path_exists(x, "$.a")', {"a": False}, True),
            ('json_path_exists(x, "$.a")', {"a": None}, False),
            ('json_path_exists(x, "$.a")', {"a": []}, False),
            ('json_path_exists(x, "$.a")', "{bad", False),
            ('json_path_exists(x, "$.a")', 5, False),
        ],
    )


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ('object_construct("a", 1, "b")', "a value after each key"),
        ("object_construct(1, x)", "key must be text"),
        ('json_path_query(x, "$[")', "bad JSON path"),
        ("json_path_query(x, 44)", "must be text"),
    ],
)
def test_refusals(oort, expression, reason):
    assert reason in refusal(oort, expression)
