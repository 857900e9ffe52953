from support.expressions import Fails, check

TOO_LARGE = Fails("larger than maxMessageBytes")


def test_null_and_empty_arrays(oort):
    check(
        oort,
        [
            ("cardinality(x)", "abc", 0),
            ("array_cardinality(x)", None, 0),
            ("array_create(x, y)", None, None, None),
            ("array_position(x, y)", [1, None], None, 1),
            ("array_contains_any(x, y)", None, None, False),
            ("array_contains_any(x, y)", [1], None, Fails("argument 2 must be an array")),
            ("array_remove(x, 1)", [], []),
            ("array_remove(x, y)", [1, None], None, [1]),
            ("array_intersect(x, y)", [1], [], None),
            ("array_union(x, y)", None, None, []),
            ("array_except(x, y)", [], [1], []),
            ("array_except(x, y)", [1, 1], None, [1]),
            ("array_concat(x, y)", [], None, None),
            ("array_distinct(x)", [], None),
            ("array_sort(x)", [], None),
            ("array_flatten(x)", [[]], None),
            ("array_min(x)", [None], None),
            ("element_at(x, 0)", [], None),
            ("repeat(x, 2)", [], None),
        ],
    )


def test_items_compare_by_content(oort):
    check(
        oort,
        [
            ("array_contains(x, 1)", [1.0], True),
            ("array_contains(x, y)", [2**53 + 1], 2**53, False),
            ("array_last_position(x, y)", [{"a": 1, "b": 2}, 0], {"b": 2, "a": 1}, 0),
            ("array_union(x, y)", [1, [2]], [1.0, [2], "1", True], [1, [2], "1", True]),
            ("array_except(x, y)", [3, 1, 3, 2], [1, 1], [3, 2]),
            ("array_distinct(x)", [1, None, [1], 1.0, None, [1]], [1, None, [1], [1]]),
            ("array_max(x) / 2", [None, 1.5, 7], 3.5),
            ("array_min(x)", ["b", "a"], "a"),
            ("array_min(x)", [1, "a"], Fails('cannot compare "a" with 1')),
            ("array_sort(x)", ["a", None, [0], 10, True, 9.5], [9.5, 10, "a", True, [0], None]),
        ],
    )


def test_reading_items(oort):
    check(
        oort,
        [
            ("element_at(x, y)", [1, 2], -2, 1),
            ("element_at(x, y)", [1, 2], 2, Fails("index 2 is outside an array of 2")),
            ("element_at(x, y)", [1, 2], -(2**63), Fails("outside")),
            ("element_at(x, y)", [1, 2], "a", Fails("whole number")),
            ("element_at(x, y)", {"a": 1}, 0, Fails("key must be text")),
            ("element_at(x, y)", "ab", 0, Fails("array or an object")),
            ('array_join(x, ",")', [None, 1.5, "", None, True], "1.5,,true"),
            ('array_join(x, ",", "-")', [None, 1], "-,1"),
            ('array_join(x, ",")', [None], ""),
            ('array_join(x, ",")', [[1]], Fails("cannot use an array as text")),
        ],
    )


def test_building_is_bounded(oort):
    top = 2**63 - 1
    check(
        oort,
        [
            ("sequence(x, y)", 2, 2, [2]),
            ("sequence(x, y, z)", 5, 0, -2, [5, 3, 1]),
            ("sequence(x, y, z)", 1, 0, 5, []),
            ("sequence(x, y, z)", -top, top, top, [-top, 0, top]),
            ("sequence(x, y, z)", 1, 2, 0, Fails("step must not be 0")),
            ("sequence(x, y)", -top, top, TOO_LARGE),
            ("repeat(x, y)", "a", 0, []),
            ("repeat(x, y)", "a", top, TOO_LARGE),
            ("repeat(repeat(x, y), y)", 0, 10_000, TOO_LARGE),
            ("array_concat(sequence(1, x), sequence(1, x))", 600_000, TOO_LARGE),
            ("array_join(sequence(1, x), y)", 10_000, "-" * 10_000, TOO_LARGE),
        ],
    )


def test_large_arrays_take_no_quadratic_time(oort):
    size = 300_000
    low, high = "sequence(1, x)", "sequence(x, 2 * x)"
    check(
        oort,
        [
            (f"cardinality(array_union({low}, {high}))", size, 2 * size),
            (f"array_intersect({low}, {high})", size, [size]),
            (f"cardinality(array_except({low}, {high}))", size, size - 1),
            (f"array_contains_any({low}, {high})", size, True),
            (f"cardinality(array_distinct({low}))", size, size),
        ],
    )


def test_shuffle_permutes_anew_for_each_row(oort):
    rows = oort.query("SELECT array_shuffle(sequence(0, 29)) AS r FROM s", [{}, {}])
    first, second = (row["r"] for row in rows)
    assert first != second
    assert sorted(first) == sorted(second) == list(range(30))
