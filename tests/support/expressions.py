"""Checks a table of expressions in one run of the program."""

import json
import re
from dataclasses import dataclass

from support.oort import Json, Oort, json_lines

# An expression, the values of its columns x, y and z, and what it gives.
Case = tuple[Json, ...]


@dataclass
class Fails:
    """The row fails, for a reason that holds this text."""

    reason: str


def check(oort: Oort, cases: list[Case]) -> None:
    """Results are compared as JSON text, so types and the order of keys count."""
    branches = " ".join(f"WHEN n = {n} THEN {case[0]}" for n, case in enumerate(cases))
    rows = [{"n": n, **dict(zip("xyz", case[1:-1], strict=False))} for n, case in enumerate(cases)]
    run = oort.call(
        "query",
        f"SELECT n, CASE {branches} END AS r FROM s",
        stdin="".join(json.dumps(row) + "\n" for row in rows),
    )
    results = {row["n"]: json.dumps(row.get("r")) for row in json_lines(run.stdout)}
    reasons = {int(line) - 1: text for line, text in re.findall(r":(\d+): (.*)", run.stderr)}
    assert results or reasons, run.stderr

    def holds(n: int, expected: Json) -> bool:
        if isinstance(expected, Fails):
            return n not in results and expected.reason in reasons.get(n, "")
        return results.get(n) == json.dumps(expected)

    wrong = [
        f"{str(case)[:300]} gave {results.get(n, reasons.get(n, run.stderr))[:300]}"
        for n, case in enumerate(cases)
        if not holds(n, case[-1])
    ]
    assert not wrong, "\n".join(wrong)


def refusal(oort: Oort, expression: str) -> str:
    """Why a query with this expression is refused before it reads a row."""
    run = oort.call("query", f"SELECT {expression} FROM s")
    assert run.returncode != 0, f"{expression} was accepted"
    return run.stderr
