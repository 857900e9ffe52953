"""Queries and rulesets that read files and pipes."""

import fcntl
import re
import subprocess
import termios
from dataclasses import dataclass
from typing import Any

from support.oort import Json, Oort, json_lines
from support.waiting import wait_for

EVERYTHING = "SELECT * FROM s"


@dataclass
class Outcome:
    status: int
    rows: list[Json]
    errors: str

    @property
    def bad_lines(self) -> list[int]:
        return [int(line) for line in re.findall(r"^\S+:(\d+): ", self.errors, re.MULTILINE)]


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def read(oort: Oort, content: str | bytes, sql: str = EVERYTHING, **settings: object) -> Outcome:
    """Queries a file that holds `content`."""
    (oort.folder / "input").write_bytes(_bytes(content))
    options = [part for name, value in settings.items() for part in ("--set", f"{name}={value}")]
    result = oort.call("query", sql, "input", *options)
    return Outcome(result.returncode, json_lines(result.stdout), result.stderr)


def rows_of(
    oort: Oort, content: str | bytes, sql: str = EVERYTHING, **settings: object
) -> list[Json]:
    """As `read`, which must succeed."""
    outcome = read(oort, content, sql, **settings)
    if outcome.status != 0:
        raise RuntimeError(outcome.errors)
    return outcome.rows


def start_query(oort: Oort, sql: str = EVERYTHING) -> subprocess.Popen[bytes]:
    """A query with pipes for its input, output and errors. Use it as a context manager."""
    return subprocess.Popen(
        [oort.program, "query", sql],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        cwd=oort.folder,
        env=oort.environment,
    )


def trickle(oort: Oort, content: str | bytes) -> Outcome:
    """Queries standard input, from which every read gets a single byte."""
    with start_query(oort) as process:
        assert process.stdin is not None
        pipe = process.stdin
        for byte in _bytes(content):
            pipe.write(bytes([byte]))
            wait_for(lambda: not any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))), "a read")
        output, errors = process.communicate(timeout=60)
    return Outcome(process.returncode, json_lines(output.decode()), errors.decode())


def file_ruleset(
    source: dict[str, Any] | None = None,
    sink: dict[str, Any] | None = None,
    sql: str = EVERYTHING,
    columns: str = "",
) -> Json:
    """One rule from the file `in` to the file `out`, a row a message, with these settings."""
    return {
        "streams": [f'CREATE STREAM s ({columns}) WITH (TYPE="file", DATASOURCE="in")'],
        "sourceConfig": {"file": {"default": {"path": ".", **(source or {})}}},
        "rules": [
            {
                "id": "r",
                "sql": sql,
                "actions": [{"file": {"path": "out", "sendSingle": True, **(sink or {})}}],
            }
        ],
    }


def convert(oort: Oort, content: str | bytes, **ruleset: Any) -> bytes:
    """What `out` holds after a `file_ruleset` has read `content`."""
    (oort.folder / "in").write_bytes(_bytes(content))
    result = oort.run(file_ruleset(**ruleset))
    if result.returncode != 0:
        raise RuntimeError(result.stderr)
    return (oort.folder / "out").read_bytes()
