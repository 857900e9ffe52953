"""Writes a starting corpus for each fuzzer, from the conformance cases."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CASES = Path(__file__).parents[1] / "conformance" / "cases"
# The names that the fuzzers' streams and rows have.
NAMES = {"demo": "s", "demo2": "u", "tbl": "t", "x": "a", "temp": "b", "kw": "b", "rpm": "a"}
NAMES |= {"pump": "k", "site": "k", "unit": "k", "regs": "list", "zones": "list"}


def seeds(case: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield from (("sql", statement) for statement in case.get("create", []))
    if "sql" in case:
        yield "sql", case["sql"]
    if "graph" in case:
        yield (
            "graph",
            json.dumps({"id": "r", "graph": case["graph"], "options": case.get("options")}),
        )
    if "dataTemplate" in case.get("sink", {}):
        yield "template", case["sink"]["dataTemplate"]


def main(corpus: Path) -> None:
    cases = [case for path in sorted(CASES.glob("*.json")) for case in json.loads(path.read_text())]
    for index, (fuzzer, text) in enumerate(seed for case in cases for seed in seeds(case)):
        (corpus / fuzzer).mkdir(parents=True, exist_ok=True)
        renamed = re.sub(r"\w+", lambda word: NAMES.get(word[0], word[0]), text)
        (corpus / fuzzer / f"seed-{index}").write_text(renamed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
