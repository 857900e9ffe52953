import pytest

from support.expressions import refusal


def results(oort, expressions, rows):
    """For each expression, what it gives on each row."""
    columns = ", ".join(f"{expression} AS r{n}" for n, expression in enumerate(expressions))
    output = oort.query(f"SELECT {columns} FROM s", rows)
    return {each: [row.get(f"r{n}") for row in output] for n, each in enumerate(expressions)}


def test_nulls(oort):
    expected = {
        "lag(x)": [None, None, "a", "a", "a"],
        "lag(x, 2, n)": [0, 1, 2, 3, "a"],
        "lag(x, 2, n, false)": [0, 1, None, "a", None],
        "lag(x, 0)": [None, "a", None, "a", "b"],
        "latest(x, n)": [0, "a", "a", "a", "b"],
        "changed_col(true, x)": [None, "a", None, None, "b"],
        "changed_col(false, x)": [None, "a", None, "a", "b"],
        "had_changed(false, x)": [False, True, True, True, True],
        "acc_count(x)": [0, 1, 1, 2, 3],
    }
    rows = [{"n": n, "x": x} for n, x in enumerate([None, "a", None, "a", "b"])]
    assert results(oort, expected, rows) == expected


def test_a_row_that_fails_when_changes_nothing(oort):
    when = "OVER (WHEN x < 50)"
    expected = {
        f"lag(x) {when}": [None, None, 1, 2, 2],
        f"latest(x, 0) {when}": [0, 1, 2, 2, 2],
        f"had_changed(true, x) {when}": [False, True, True, False, False],
        f"acc_avg(x) {when}": [0, 1, 1.5, 1.5, 5 / 3],
        f"acc_max(x, true, x = 98) {when}": [0, 1, 2, 2, 2],
    }
    assert results(oort, expected, [{"x": x} for x in (99, 1, 2, 98, 2)]) == expected


def test_running_totals(oort):
    expected = {
        "acc_min(x, open, shut)": [0, 5, 5, 3, 0, 7],
        "acc_count(x, open, shut)": [0, 1, 1, 2, 0, 1],
        'acc_sum(cast(x, "bigint")) / 2': [0.5, 3, 3, 4.5, 5.5, 9],
        "acc_sum(id)": [2**53 + 1] * 6,
    }
    rows = [
        {"x": 1, "id": 2**53 + 1},
        {"x": 5, "open": True},
        {"open": True},
        {"x": 3, "shut": True},
        {"x": 2},
        {"x": 7, "open": True, "shut": True},
    ]
    assert results(oort, expected, rows) == expected


def test_changes_of_whole_rows(oort):
    expected = {
        "had_changed(true, *)": [True, False, False, False, True],
        "had_changed(false, *)": [True, False, True, True, True],
    }
    rows = [{"a": 1, "b": [1]}, {"b": [1.0], "a": 1}, {"a": 1}, {"b": [1]}, {"b": [2]}]
    assert results(oort, expected, rows) == expected


def test_changed_cols_names_its_columns(oort):
    rows = [{"a": 1, "b": -2}, {"a": 1, "b": 2}, {"b": 3}]
    assert oort.query('SELECT changed_cols("new_", true, a, abs(b)) FROM s', rows) == [
        {"new_a": 1, "new_abs": 2},
        {},
        {"new_abs": 3},
    ]


def test_kept_values_outlive_their_batches(oort):
    rows = [{"k": n % 7, "x": {"text": "é" * (n % 50), "n": [n]}} for n in range(30_000)]
    lag = "lag(x, 3) OVER (PARTITION BY k)"
    assert results(oort, [lag], rows)[lag] == [None] * 21 + [row["x"] for row in rows[:-21]]


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("lag(x, y)", "argument 2 must be a constant"),
        ("lag(x, -1)", "from 0 up"),
        ("had_changed(1, x)", "must be a boolean"),
        ("acc_sum(x, true)", "a start and a reset"),
        ('changed_cols("", true, abs(x), abs(y))', 'two arguments are named "abs"'),
    ],
)
def test_refusals(oort, expression, reason):
    assert reason in refusal(oort, expression)
