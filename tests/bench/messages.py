"""The benchmark's messages, from a seeded generator, and checks of what is made of them."""

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

Row = dict[str, Any]
WINDOW = 10_000


@cache
def rows(count: int) -> list[Row]:
    dice = random.Random(1)
    return [
        {
            "deviceId": f"dev-{dice.randrange(1000):04}",
            "ts": 1_700_000_000_000 + seq,
            "temperature": dice.randrange(10_001) / 100,
            "humidity": dice.randrange(101),
            "pressure": dice.randrange(9500, 10_500) / 10,
            "status": "warn" if dice.random() < 0.1 else "ok",
            "seq": seq,
        }
        for seq in range(count)
    ]


def write(folder: Path, count: int) -> Path:
    path = folder / f"{count}.jsonl"
    if not path.exists():
        encode = json.JSONEncoder(separators=(",", ":")).encode
        path.write_text("".join(encode(row) + "\n" for row in rows(count)))
    return path


def hot(given: list[Row]) -> list[Row]:
    keys = ("deviceId", "ts", "temperature")
    return [{key: row[key] for key in keys} for row in given if row["temperature"] > 90]


def by_device(given: list[Row]) -> list[Row]:
    groups = defaultdict(list)
    for row in given:
        groups[row["ts"] // WINDOW, row["deviceId"]].append(row["temperature"])
    return [
        {"deviceId": device, "mean": sum(each) / len(each), "peak": max(each), "n": len(each)}
        for (_, device), each in groups.items()
    ]


def _in_any_order(given: Iterable[Row]) -> list[Row]:
    return sorted(given, key=lambda row: (row["deviceId"], row["n"], row["peak"], row["mean"]))


_checked: set[tuple[bytes, int]] = set()


def check(output: Path, count: int, expected: Callable[[], list[Row]]) -> None:
    """Raises unless the file holds the expected rows. A fast wrong answer counts for nothing."""
    content = output.read_bytes()
    seen = (hashlib.sha1(content).digest(), count)
    if seen in _checked:
        return
    got, want = json.loads(b"[" + b",".join(content.splitlines()) + b"]"), expected()
    if want and "mean" in want[0]:
        got, want = _in_any_order(got), _in_any_order(want)
        for left, right in zip(got, want, strict=False):
            if abs(left["mean"] - right["mean"]) < 1e-9:
                left["mean"] = right["mean"]
    if got != want:
        raise RuntimeError(f"{output} is wrong: {len(got)} rows for {len(want)}, from {got[:1]}")
    _checked.add(seen)
