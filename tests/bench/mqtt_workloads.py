"""Workloads with a real broker on loopback."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from bench import messages
from bench.file_workloads import file_source
from bench.processes import cpu_so_far, ekuiper
from bench.workload import EKUIPER, OORT, Bench, Workload
from support.mosquitto import Broker
from support.oort import BUILD
from support.proxy import Proxy
from support.waiting import free_port, wait_for

# eKuiper's best settings that lose nothing. Oort runs on its defaults.
EKUIPER_CACHE = {"enableCache": True, "resendInterval": "1ms", "maxDiskCache": 10_240_000}


def rule(sql: str, server: str, **settings: object) -> list[Any]:
    sink = {"server": server, "topic": "out", "qos": 1, "sendSingle": True, **settings}
    return [{"id": "r", "sql": sql, "actions": [{"mqtt": sink}]}]


@contextmanager
def running(contender: str, bench: Bench, ruleset: Any) -> Iterator[subprocess.Popen[bytes]]:
    if contender == OORT:
        with closing(bench.oort()) as oort:
            yield oort.start(ruleset).process
    else:
        assert bench.ekuiper
        with ekuiper(bench.ekuiper, bench.folder / "ekuiper") as daemon:
            daemon.deploy(ruleset)
            yield daemon.process


def load(
    broker: Broker, source: Path, rate: int, expected: int, output: Path
) -> subprocess.Popen[str]:
    """Returns once it is subscribed. At its end it prints how long the results took."""
    arguments = [broker.port, "in", "out", source, rate, 10, expected, output]
    command = [str(each) for each in (BUILD / "tests" / "mqtt_load", *arguments)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert process.stdout
    process.stdout.readline()
    return process


def through(contender: str, bench: Bench) -> float:
    """QoS 1 in and out, half filtered, 10,000 a second in bursts of 10."""
    count, output = 40_000, bench.fresh("output") / "out"
    source = messages.write(bench.folder, count)
    expected = [row for row in messages.rows(count) if row["temperature"] > 50]
    with Broker(bench.fresh("broker")) as broker:
        ruleset = {
            "sourceConfig": {"mqtt": {"bench": {"server": broker.url, "qos": 1}}},
            "streams": ['CREATE STREAM s () WITH (DATASOURCE="in", CONF_KEY="bench")'],
            "rules": rule("SELECT * FROM s WHERE temperature > 50", broker.url),
        }
        with running(contender, bench, ruleset) as process:
            broker.wait_for_subscription("in")
            before = cpu_so_far(process)
            load(broker, source, 10_000, len(expected), output).communicate()
            seconds = cpu_so_far(process) - before
    messages.check(output, count, lambda: expected)
    return count / seconds


def everything(bench: Bench, count: int, server: str, **settings: object) -> dict[str, Any]:
    source = messages.write(bench.folder, count)
    return {**file_source(source), "rules": rule("SELECT * FROM s", server, **settings)}


def spill_by_oort(bench: Bench) -> float:
    """From its start until all is synced. It is then killed, and the rows are counted."""
    count = 1_000_000
    ruleset = everything(bench, count, f"tcp://127.0.0.1:{free_port()}")
    with closing(bench.oort()) as oort:
        start = time.monotonic()
        oort.start(ruleset).wait_for_log("stream s has ended")
        seconds = time.monotonic() - start
    if [sink["depth"] for sink in oort.cache()] != [count]:
        raise RuntimeError(f"the backlog is wrong: {oort.cache()}")
    return count / seconds


def spill_by_ekuiper(bench: Bench) -> float:
    """Until its cache has taken all, which it does not sync."""
    assert bench.ekuiper
    count = 100_000
    ruleset = everything(bench, count, f"tcp://127.0.0.1:{free_port()}", **EKUIPER_CACHE)
    with ekuiper(bench.ekuiper, bench.folder / "ekuiper") as daemon:

        def has_all() -> bool:
            time.sleep(0.02)
            status = daemon.status()
            return any(
                k.endswith("cache_0_records_in_total") and status[k] >= count for k in status
            )

        start = time.monotonic()
        daemon.deploy(ruleset)
        wait_for(has_all, "eKuiper's cache", seconds=120)
        return count / (time.monotonic() - start)


def drain(contender: str, bench: Bench) -> float:
    """A backlog at QoS 1 over a round trip of 50 ms, from its first message to its last."""
    count, output = 100_000 if contender == OORT else 60, bench.fresh("output") / "out"
    with Broker(bench.fresh("broker")) as broker, Proxy(broker.port, delay=0.025) as link:
        link.refuse()
        cache = {} if contender == OORT else EKUIPER_CACHE
        ruleset = everything(bench, count, f"tcp://127.0.0.1:{link.port}", **cache)
        if contender == EKUIPER:  # It would stop the rule at the end of the file.
            ruleset["sourceConfig"]["file"]["bench"]["interval"] = 3_600_000
        with running(contender, bench, ruleset):
            time.sleep(1)  # The outage.
            collector = load(broker, messages.write(bench.folder, count), 0, count, output)
            link.restore()
            seconds = float(collector.communicate()[0])
    messages.check(output, count, lambda: messages.rows(count))
    return (count - 1) / seconds


PEERS = (OORT, EKUIPER)
WORKLOADS = [
    Workload(
        "mqtt", "messages per CPU second", {EKUIPER: 6}, {n: partial(through, n) for n in PEERS}
    ),
    Workload(
        "spill",
        "messages a second",
        {EKUIPER: 15},
        {OORT: spill_by_oort, EKUIPER: spill_by_ekuiper},
    ),
    Workload("drain", "messages a second", {EKUIPER: 500}, {n: partial(drain, n) for n in PEERS}),
]
