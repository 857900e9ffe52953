"""Runs the built program as a user would."""

import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any

from support.waiting import wait_for

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OORT_BUILD", ROOT / "build" / "release")).resolve()
PROGRAM = BUILD / "bin" / "oort"

Json = Any


def json_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.split("\n") if line]


class Running:
    """An `oort run` in the background."""

    def __init__(self, process: subprocess.Popen[bytes], log: Path) -> None:
        self.process = process
        self._log = log

    def log(self) -> str:
        return self._log.read_text()

    def wait_for_log(self, text: str, times: int = 1) -> None:
        wait_for(lambda: self.log().count(text) >= times, f"{text!r} in {self._log}")

    def wait(self) -> int:
        return self.process.wait(timeout=60)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.wait()

    def kill(self) -> None:
        self.stop(signal.SIGKILL)


class Oort:
    """The program, working in one folder. Rulesets keep their data in `data` there."""

    def __init__(self, folder: Path, program: Path = PROGRAM) -> None:
        self.folder = folder
        self.program = program
        self.data = folder / "data"
        self.environment = {**os.environ, "TZ": "UTC", "XDG_CACHE_HOME": str(BUILD / "cache")}
        self._started: list[Running] = []

    def call(self, *arguments: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=self.folder,
            env=self.environment,
            timeout=60,
            check=False,
        )

    def query(self, sql: str, rows: list[Json], *options: object) -> list[Json]:
        """The rows that a query prints. It must succeed."""
        lines = "".join(json.dumps(row) + "\n" for row in rows)
        result = self.call("query", sql, *options, stdin=lines)
        if result.returncode != 0:
            raise RuntimeError(result.stderr)
        return json_lines(result.stdout)

    def run(self, ruleset: Json, *options: object) -> subprocess.CompletedProcess[str]:
        """Runs a ruleset until its input ends."""
        return self.call(*self._run_arguments(ruleset), *options)

    def start(self, ruleset: Json, *options: object) -> Running:
        log = self.folder / f"oort-{len(self._started)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [self.program, *self._run_arguments(ruleset), *map(str, options)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.folder,
                env=self.environment,
            )
        self._started.append(Running(process, log))
        return self._started[-1]

    def cache(self) -> list[Json]:
        """What `oort cache list` says of each sink."""
        result = self.call("cache", "list", "--json", "--data", self.data)
        if result.returncode != 0:
            raise RuntimeError(result.stderr)
        return list(json.loads(result.stdout))

    def close(self) -> None:
        for running in self._started:
            running.kill()

    def _run_arguments(self, ruleset: Json) -> list[str]:
        path = self.folder / "ruleset.json"
        path.write_text(json.dumps(ruleset))
        return ["run", str(path), "--data", str(self.data)]
