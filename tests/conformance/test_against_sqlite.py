"""Random expressions, groupings and joins, where Oort and SQLite agree by definition."""

import json
import os
import random
import sqlite3

import pytest

SEEDS = range(1, int(os.environ.get("OORT_SEEDS", "20")) + 1)
COLUMNS = "id BIGINT, ts BIGINT, a BIGINT, b BIGINT, x FLOAT, w STRING"
WORDS = ["", "a", "ab", "b%", "Ab", "é_"]


def random_rows(dice, count):
    def maybe(value):
        return None if dice.random() < 0.15 else value

    return [
        {
            "id": n,
            "ts": 1000,
            "a": maybe(dice.randint(-5, 5)),
            "b": maybe(dice.randint(0, 3)),
            "x": maybe(dice.randint(-20, 20) / 4),
            "w": maybe(dice.choice(WORDS)),
        }
        for n in range(count)
    ]


class Grammar:
    """Typed expressions. Divisors are never 0, which is NULL in SQLite and an error in Oort."""

    def __init__(self, dice, sources=("s",), literals=True):
        self.literals = literals
        self.dice = dice
        self.sources = sources

    def column(self, names):
        return f"{self.dice.choice(self.sources)}.{self.dice.choice(names)}"

    def pick(self, depth, leaves, branches):
        leaves = leaves if self.literals else leaves[:1]
        return self.dice.choice(leaves if depth == 0 or self.dice.random() < 0.2 else branches)()

    def case(self, depth, kind):
        otherwise = f" ELSE {kind(depth - 1)}" if self.dice.random() < 0.7 else ""
        return f"CASE WHEN {self.condition(depth - 1)} THEN {kind(depth - 1)}{otherwise} END"

    def integer(self, depth):
        def inner():
            return self.integer(depth - 1)

        return self.pick(
            depth,
            [lambda: self.column("ab"), lambda: f"({self.dice.randint(-4, 4)})"],
            [
                lambda: f"({inner()} {self.dice.choice('+-*&|')} {inner()})",
                lambda: f"({inner()} {self.dice.choice('/%')} {self.dice.choice([1, 2, 3, -2])})",
                lambda: f"(-{inner()})",
                lambda: f"abs({inner()})",
                lambda: f"coalesce({inner()}, {inner()})",
                lambda: f"CASE {inner()} WHEN {inner()} THEN {inner()} ELSE {inner()} END",
                lambda: self.case(depth, self.integer),
            ],
        )

    def number(self, depth):
        def inner():
            return self.number(depth - 1)

        return self.pick(
            depth,
            [lambda: self.column("x"), lambda: self.integer(0), lambda: "0.5"],
            [
                lambda: f"({inner()} {self.dice.choice('+-')} {inner()} * {inner()})",
                lambda: f"({inner()} / 4.0)",
                lambda: self.integer(depth - 1),
                lambda: self.case(depth, self.number),
            ],
        )

    def text(self, depth):
        leaves = [lambda: self.column("w"), lambda: f"'{self.dice.choice(WORDS)}'"]
        return self.pick(depth, leaves, [lambda: self.case(depth, self.text)])

    def condition(self, depth):
        def operand(kind=self.number):
            return kind(max(depth - 1, 0))

        def inner():
            return self.condition(depth - 1)

        sign = self.dice.choice(["=", "!=", "<>", "<", "<=", ">", ">="])
        no = self.dice.choice(["", "NOT "])
        tests = [
            lambda: f"{operand()} {sign} {operand()}",
            lambda: f"{operand(self.text)} {sign} {operand(self.text)}",
            lambda: f"{operand()} {no}IN ({operand()}, 2, {self.dice.choice(['NULL', '0'])})",
            lambda: f"{operand()} {no}BETWEEN {operand()} AND {operand()}",
            lambda: (
                f"{operand(self.text)} {no}LIKE '{self.dice.choice(['a%', '_', '%b', '%_%_'])}'"
            ),
            lambda: f"{operand()} IS {no}NULL",
        ]
        logic = [
            lambda: f"{inner()} AND {inner()} OR {inner()}",
            lambda: f"({inner()} OR {inner()}) AND NOT {inner()}",
            lambda: f"NOT ({inner()})",
        ]
        return self.pick(depth, tests, logic + tests[:2])


def from_sqlite(tables, sql):
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    database.execute("PRAGMA case_sensitive_like = ON")
    for name, rows in tables.items():
        database.execute(f"CREATE TABLE {name} (id, ts, a, b, x, w)")
        database.executemany(f"INSERT INTO {name} VALUES (:id, :ts, :a, :b, :x, :w)", rows)
    return [{k: v for k, v in dict(row).items() if v is not None} for row in database.execute(sql)]


def from_oort(oort, tables, sql):
    script = ""
    for name, rows in tables.items():
        (oort.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        source = f'TYPE="file", DATASOURCE="{name}", TIMESTAMP="ts"'
        script += f"CREATE STREAM {name} ({COLUMNS}) WITH ({source}); "
    return oort.query(script + sql, [], "s")


def listed(expressions):
    return ", ".join(f"{each} AS c{index}" for index, each in enumerate(expressions))


def unordered(rows):
    return sorted(rows, key=lambda row: [row.get(key, -1) for key in ("k0", "k1", "k2")])


@pytest.mark.parametrize("seed", SEEDS)
def test_expressions(oort, seed):
    dice = random.Random(seed)
    tables, grammar = {"s": random_rows(dice, 60)}, Grammar(dice)
    items = [dice.choice([grammar.integer, grammar.number, grammar.text])(4) for _ in range(25)]
    for condition in (grammar.condition(3) for _ in range(25)):
        items.append(f"CASE WHEN {condition} THEN 1 WHEN NOT ({condition}) THEN 0 END")
    sql = f"SELECT id, {listed(items)} FROM s WHERE s.id < 20 OR {grammar.condition(2)}"
    assert from_oort(oort, tables, sql) == from_sqlite(tables, sql), sql


@pytest.mark.parametrize("seed", SEEDS)
def test_groupings(oort, seed):
    dice = random.Random(seed)
    tables, grammar = {"s": random_rows(dice, 200)}, Grammar(dice)
    calls = ["sum({})", "avg({})", "min({})", "max({})", "count({})", "count(DISTINCT {})"]
    items = ["count(*)", *(dice.choice(calls).format(grammar.number(2)) for _ in range(12))]
    head = f"SELECT {grammar.integer(2)} AS k0, {grammar.text(1)} AS k1, {listed(items)}, "
    head += f"min(id) AS first FROM s WHERE s.id < 50 OR {grammar.condition(2)} GROUP BY k0, k1"
    tail = f" HAVING count(*) > {dice.randint(0, 2)} ORDER BY c0 DESC, first LIMIT 15"
    got = from_oort(oort, tables, head + ", TUMBLINGWINDOW(ss, 10)" + tail)
    assert got == [pytest.approx(row) for row in from_sqlite(tables, head + tail)], head + tail


@pytest.mark.parametrize("seed", SEEDS)
def test_joins(oort, seed):
    dice = random.Random(seed)
    tables = {name: random_rows(dice, dice.randint(1, 14)) for name in "suv"}
    joins = ""
    for earlier, name in (("s", "u"), ("su", "v")):
        # SQLite 3.40 gives no rows for a RIGHT JOIN after a condition that is constantly false.
        left, right, both = (Grammar(dice, each, False) for each in (earlier, name, earlier + name))
        keys, other = f"{left.integer(1)} = {right.number(1)}", both.condition(1)
        on = dice.choice([keys, f"{keys} AND ({other})", f"s.w = {name}.w AND {keys}", other])
        kind = dice.choice(["", "INNER", "LEFT", "RIGHT", "FULL", "CROSS"])
        joins += f" {kind} JOIN {name}" + ("" if kind == "CROSS" else f" ON {on}")
    number = Grammar(dice, "suv").number(2)
    sql = f"SELECT s.id AS k0, u.id AS k1, v.id AS k2, {number} AS c FROM s{joins}"
    got = from_oort(oort, tables, sql + " GROUP BY TUMBLINGWINDOW(ss, 10)")
    assert unordered(got) == unordered(from_sqlite(tables, sql)), sql
