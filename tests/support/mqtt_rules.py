"""Rulesets with MQTT at one end and a file at the other."""

import json
from collections.abc import Iterable

from support.oort import Json, Oort, json_lines
from support.waiting import wait_for

UP = "stream s is up"


def numbered(count: int, first: int = 0) -> list[Json]:
    return [{"n": n} for n in range(first, first + count)]


def subscriber(
    server: str, filters: str = "in", sql: str = "SELECT * FROM s", **settings: object
) -> Json:
    """One rule from the stream `s` to the file that `written` reads."""
    return {
        "streams": [f'CREATE STREAM s () WITH (TYPE="mqtt", DATASOURCE="{filters}")'],
        "sourceConfig": {"mqtt": {"default": {"server": server, **settings}}},
        "rules": [
            {"id": "r", "sql": sql, "actions": [{"file": {"path": "out", "sendSingle": True}}]}
        ],
    }


def written(oort: Oort, count: int = 0) -> list[Json]:
    """All the rows that a `subscriber` has written, once there are at least `count`."""
    path = oort.folder / "out"

    def whole_lines() -> str:
        text = path.read_text() if path.exists() else ""
        return text[: text.rfind("\n") + 1]

    wait_for(lambda: whole_lines().count("\n") >= count, f"{count} rows in {path}")
    return json_lines(whole_lines())


def sink(server: str, topic: str = "out", **settings: object) -> Json:
    return {"mqtt": {"server": server, "topic": topic, "sendSingle": True, **settings}}


def publisher(oort: Oort, rows: Iterable[Json], *sinks: Json) -> Json:
    """One rule that gives the rows to the sinks, and ends."""
    (oort.folder / "in").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return {
        "streams": ['CREATE STREAM s () WITH (TYPE="file", DATASOURCE="in")'],
        "sourceConfig": {"file": {"default": {"path": "."}}},
        "rules": [{"id": "r", "sql": "SELECT * FROM s", "actions": list(sinks)}],
    }


def refusal(oort: Oort, ruleset: Json) -> str:
    """The errors of a ruleset that must fail."""
    result = oort.run(ruleset)
    if result.returncode == 0:
        raise RuntimeError("the ruleset was accepted")
    return result.stderr
