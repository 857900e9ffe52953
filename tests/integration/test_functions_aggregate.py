"""Aggregates, and the functions that yield rows or columns."""

import json
import math
import random
import statistics

import pytest

from support.expressions import refusal

ID = 2**53 + 1  # No float holds it.
TOP = 2**63 - 1


def results(oort, expressions, values):
    """What each expression gives on one window of these values of x."""
    columns = ", ".join(f"{expression} AS r{n}" for n, expression in enumerate(expressions))
    sql = f"SELECT {columns} FROM s GROUP BY COUNTWINDOW({len(values)})"
    [row] = oort.query(sql, [{"x": x} for x in values])
    return {each: row.get(f"r{n}") for n, each in enumerate(expressions)}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (
            [None, None],
            {"count(x)": 0, "collect(x)": [None, None]}
            | {f"{name}(x)": None for name in ("sum", "avg", "min", "var", "median", "merge_agg")},
        ),
        (
            [3, None, 4],
            {
                "sum(x) / 2": 3.5,
                "min(x) / 2": 1.5,
                'sum(cast(x, "bigint")) / 2': 3,
                'avg(cast(x, "bigint"))': 3.5,
                "count(x) / 3": 0,
                "median(x)": 3.5,
                "inc_max(x)": 4,
            },
        ),
        ([ID, ID + 2, ID + 4], {"sum(x)": 3 * ID + 6, "median(x)": ID + 2, "vars(x)": 4}),
        ([TOP, TOP, -TOP], {'sum(cast(x, "bigint"))': TOP}),
        ([TOP, TOP], {"sum(x)": 2 * TOP}),
        ([TOP] * 4, {"sum(x)": 2**65}),
        ([1e100, 1.5, -1e100, 2], {"sum(x)": 3.5, "max(x) > 1e99": True}),
        ([0.1] * 10, {"sum(x)": 1, "avg(x)": 0.1, "stddev(x)": 0}),
        ([2, 4, 4, 4, 5, 5, 7, 9], {"var(x)": 4, "stddev(x)": 2}),
        ([5], {"var(x)": 0, "vars(x)": None, "stddevs(x)": None, "percentile_cont(x, 0.9)": 5}),
        (
            list(range(100, 0, -1)),
            {
                "percentile_disc(x, 0)": 1,
                "percentile_disc(x, 0.07)": 7,
                "percentile_disc(x, 0.071)": 8,
                "percentile_cont(x, 0.25)": 25.75,
                "percentile_cont(x, 1)": 100,
            },
        ),
        (
            ["b", "a", "b", None],
            {
                "min(x)": "a",
                "last_value(x, true)": "b",
                "last_value(x, false)": None,
                "deduplicate(x, true)": [{"x": "b"}, {"x": "a"}, {"x": None}],
                "deduplicate(x, false)": {"x": None},
            },
        ),
        ([1, 2, 1.0], {"deduplicate(x, false)": None}),
        ([{"a": {"p": 1}, "b": 1}, 5, {"a": {"q": 2}}], {"merge_agg(x)": {"a": {"q": 2}, "b": 1}}),
    ],
)
def test_one_window(oort, values, expected):
    assert results(oort, expected, values) == expected


def test_groups_and_windows_agree_with_python(oort):
    generator = random.Random(1)
    rows = [{"k": n % 5, "x": 1e9 + generator.random()} for n in range(20_000)]
    sql = """SELECT sum(x) AS total, vars(x) AS spread, median(x) AS middle,
        collect(cast(x, "string")) AS texts FROM s GROUP BY k, COUNTWINDOW(10000)"""
    groups = [rows[start + k : start + 10_000 : 5] for start in (0, 10_000) for k in range(5)]
    for group, result in zip(groups, oort.query(sql, rows), strict=True):
        values = [row["x"] for row in group]
        assert result["total"] == math.fsum(values)
        assert result["spread"] == pytest.approx(statistics.variance(values), rel=1e-13)
        assert result["middle"] == statistics.median(values)
        assert [float(text) for text in result["texts"]] == values


@pytest.mark.parametrize(
    ("expression", "values", "reason"),
    [
        ("sum(x)", ["warm", 1], 'must be a number, not "warm"'),
        ('sum(cast(x, "bigint"))', [TOP, 1], "overflow"),
        ("sum(x)", [1e308, 1e308], "out of range"),
        ("max(x)", [1, "a"], 'cannot compare "a" with 1'),
    ],
)
def test_a_failure_costs_one_window(oort, expression, values, reason):
    lines = "".join(json.dumps({"x": x}) + "\n" for x in [*values, 0, 2])
    run = oort.call(
        "query", f"SELECT {expression} AS r FROM s GROUP BY COUNTWINDOW(2)", stdin=lines
    )
    assert reason in run.stderr
    assert run.stdout == '{"r":2}\n'


def test_unnest_and_extract_fail_without_content(oort):
    lines = '{"a": [], "o": {"t": 1}}\n{"a": [1]}\n{"a": [1, 2], "o": {"t": 3}}\n'
    run = oort.call("query", "SELECT unnest(a) AS r, extract(o) FROM s", stdin=lines)
    assert "the array is empty" in run.stderr
    assert "must be an object, not NULL" in run.stderr
    assert run.stdout == '{"r":1,"t":3}\n{"r":2,"t":3}\n'


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("percentile_cont(x, 50)", "from 0 to 1, not 50"),
        ("last_value(x, y)", "argument 2 must be a constant"),
        ("deduplicate(x, 1)", "must be a boolean"),
    ],
)
def test_refusals(oort, expression, reason):
    assert reason in refusal(oort, expression)
