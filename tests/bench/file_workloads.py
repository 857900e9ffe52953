"""File to file, in messages per CPU second. A slower contender gets less of the same input."""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from bench import messages
from bench.messages import Row
from bench.processes import cpu_of, cpu_so_far, ekuiper
from bench.workload import EKUIPER, FLUENT_BIT, LIMIT, OORT, QUERY, Bench, Workload
from support.oort import BUILD, PROGRAM

COUNTS = {OORT: 1_000_000, FLUENT_BIT: 300_000, EKUIPER: 100_000}


def file_source(path: Path, options: str = "") -> dict[str, Any]:
    stream = f'TYPE="file", DATASOURCE="{path.name}", CONF_KEY="bench"{options}'
    return {
        "sourceConfig": {"file": {"bench": {"path": str(path.parent), "fileType": "lines"}}},
        "streams": [f"CREATE STREAM s () WITH ({stream})"],
    }


@dataclass
class FileJob:
    name: str
    sql: str
    expected: Callable[[list[Row]], list[Row]]
    options: dict[str, Any] = field(default_factory=dict)

    def ruleset(self, source: Path, output: Path) -> dict[str, Any]:
        actions = [{"file": {"path": str(output), "sendSingle": True}}]
        rule = {"id": "r", "sql": self.sql, "actions": actions, "options": self.options}
        return {**file_source(source, ', TIMESTAMP="ts"' if self.options else ""), "rules": [rule]}

    def check(self, output: Path, count: int) -> None:
        messages.check(output, count, lambda: self.expected(messages.rows(count)))

    def by_command(self, contender: str, bench: Bench) -> float:
        count, oort = COUNTS[OORT], bench.oort()
        source, output = messages.write(bench.folder, count), oort.folder / "out"
        ruleset = oort.folder / "rules.json"
        ruleset.write_text(json.dumps(self.ruleset(source, output)))
        commands: dict[str, list[Any]] = {
            OORT: [PROGRAM, "run", ruleset, "--data", oort.data],
            QUERY: [
                PROGRAM,
                "query",
                self.sql,
                source,
                *(["--time", "ts"] if self.options else []),
            ],
            LIMIT: [BUILD / "tests" / "limit", self.name, source, output],
        }
        printed = output if contender == QUERY else oort.folder / "printed"
        seconds = cpu_of(commands[contender], printed, env=oort.environment)
        self.check(output, count)
        return count / seconds

    def by_ekuiper(self, bench: Bench) -> float:
        """Its start is not counted."""
        assert bench.ekuiper
        count, output = COUNTS[EKUIPER], bench.fresh("output") / "out"
        with ekuiper(bench.ekuiper, bench.folder / "ekuiper") as daemon:
            source = messages.write(bench.folder, count)
            before = cpu_so_far(daemon.process)
            daemon.deploy(self.ruleset(source, output))
            while daemon.status().get("message") != "done":
                time.sleep(0.25)
            seconds = cpu_so_far(daemon.process) - before
        # It never sends the window that the end of the file leaves open.
        sent = count - messages.WINDOW if self.options else count
        self.check(output, sent)
        return count / seconds

    def by_fluent_bit(self, bench: Bench) -> float:
        count, folder = COUNTS[FLUENT_BIT], bench.fresh("output")
        tail: dict[str, Any] = {"name": "tail", "path": str(messages.write(bench.folder, count))}
        tail |= {"parser": "j", "read_from_head": True, "exit_on_eof": True}
        tail |= {"buffer_chunk_size": "1M", "buffer_max_size": "1M"}
        if self.name == "filter":
            query = self.sql.replace("FROM s", "FROM STREAM").replace("90", "90.0") + ";"
            tail["processors"] = {"logs": [{"name": "sql", "query": query}]}
        output = {
            "name": "file",
            "match": "*",
            "path": str(folder),
            "file": "out",
            "format": "plain",
        }
        config = {
            "service": {"flush": 0.2, "grace": 2, "log_level": "error"},
            "parsers": [{"name": "j", "format": "json"}],
            "pipeline": {"inputs": [tail], "outputs": [output]},
        }
        (folder / "config.yaml").write_text(json.dumps(config))
        command = [bench.fluent_bit, "-c", folder / "config.yaml"]
        seconds = cpu_of(command, folder / "printed", stdin=subprocess.DEVNULL)
        self.check(folder / "out", count)
        return count / seconds

    def workload(self, targets: dict[str, float]) -> Workload:
        contenders: dict[str, Callable[[Bench], float]] = {
            name: partial(self.by_command, name) for name in (OORT, QUERY, LIMIT)
        }
        contenders[EKUIPER] = self.by_ekuiper
        if FLUENT_BIT in targets:
            contenders[FLUENT_BIT] = self.by_fluent_bit
        return Workload(self.name, "messages per CPU second", targets, contenders)


WORKLOADS = [
    FileJob(
        "filter", "SELECT deviceId, ts, temperature FROM s WHERE temperature > 90", messages.hot
    ).workload({EKUIPER: 40, FLUENT_BIT: 12}),
    FileJob("passthrough", "SELECT * FROM s", list).workload({EKUIPER: 40, FLUENT_BIT: 4}),
    FileJob(
        "window",
        "SELECT deviceId, avg(temperature) AS mean, max(temperature) AS peak, count(*) AS n "
        "FROM s GROUP BY deviceId, TUMBLINGWINDOW(ss, 10)",
        messages.by_device,
        {"isEventTime": True},
    ).workload({EKUIPER: 50}),
]
