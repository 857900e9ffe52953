"""Measures how Oort behaves at size: long backlogs, many sinks and large windows."""

import json
import tempfile
import time
from contextlib import closing
from pathlib import Path

from bench import messages
from bench.file_workloads import file_source
from bench.mqtt_workloads import load, rule
from bench.processes import cpu_of
from bench.workload import Bench
from support.mosquitto import Broker
from support.oort import BUILD, PROGRAM, Json, Running
from support.waiting import free_port, wait_for


def peak_megabytes(running: Running) -> float:
    status = Path(f"/proc/{running.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def live_stream(broker: Broker) -> Json:
    return {
        "sourceConfig": {"mqtt": {"default": {"server": broker.url}}},
        "streams": ['CREATE STREAM s () WITH (DATASOURCE="in")'],
    }


def long_backlog(bench: Bench) -> None:
    count, source = 10_000_000, bench.folder / "long.jsonl"
    part = messages.write(bench.folder, count // 100).read_bytes()
    with source.open("wb") as file:
        file.writelines([part] * 100)
    with closing(bench.oort()) as oort, Broker(bench.fresh("broker")) as broker:
        broker.stop()
        ruleset = {**file_source(source), "rules": rule("SELECT * FROM s", broker.url)}
        running = oort.start(ruleset)
        wait_for(lambda: "stream s has ended" in running.log(), "the backlog", seconds=300)
        building = peak_megabytes(running)
        running.kill()
        start = time.monotonic()
        running = oort.start(ruleset)
        running.wait_for_log("is down")
        started = time.monotonic() - start
        running.kill()
        depth = sum(sink["depth"] for sink in oort.cache())

        broker.start()
        start = time.monotonic()
        running, draining = oort.start(ruleset), 0.0
        while running.process.poll() is None:
            if "VmHWM" in Path(f"/proc/{running.process.pid}/status").read_text():
                draining = peak_megabytes(running)
            time.sleep(0.2)
        print(f"A backlog of {depth:,}: {building:.0f} MB to build, {started:.2f} s to start on,")
        seconds, left = time.monotonic() - start, sum(sink["depth"] for sink in oort.cache())
        print(f"  {draining:.0f} MB and {seconds:.0f} s to drain, leaving {left}")


def healthy_link(bench: Bench) -> None:
    count = 10_000
    with closing(bench.oort()) as oort, Broker(bench.fresh("broker")) as broker:
        running = oort.start({**live_stream(broker), "rules": rule("SELECT * FROM s", broker.url)})
        broker.wait_for_subscription("in")
        source, output = messages.write(bench.folder, count), oort.folder / "out"
        load(broker, source, 1000, count, output).communicate()
        segments = list(oort.data.glob("cache/*.segment"))
        running.kill()
        messages.check(output, count, lambda: messages.rows(count))
    print(f"{count:,} messages at 1,000 a second on a healthy link: {len(segments)} segments")


def many_sinks_down(bench: Bench) -> None:
    count, rate, nowhere = 2000, 200, f"tcp://127.0.0.1:{free_port()}"
    with closing(bench.oort()) as oort, Broker(bench.fresh("broker")) as broker:
        down = [{**rule("SELECT * FROM s", nowhere)[0], "id": f"down{n}"} for n in range(1000)]
        rules = down + rule("SELECT * FROM s", broker.url)
        running = oort.start({**live_stream(broker), "rules": rules})
        broker.wait_for_subscription("in")
        source, output = messages.write(bench.folder, count), oort.folder / "out"
        seconds = float(load(broker, source, rate, count, output).communicate()[0])
        messages.check(output, count, lambda: messages.rows(count))
        running.stop()
        kept = sum(sink["depth"] for sink in oort.cache())
    print(
        f"1,000 sinks down: {count / rate:.0f} s of input took {seconds:.2f} s; {kept:,} rows kept"
    )


def window_seconds(bench: Bench, window: str, rows: int, groups: int, length: int) -> float:
    source = bench.folder / f"window-{rows}-{groups}.jsonl"
    if not source.exists():
        lines = (json.dumps({"ts": n, "k": n % groups, "v": n % 97}) + "\n" for n in range(rows))
        source.write_text("".join(lines))
    sql = f"SELECT k, avg(v), max(v), count(*) FROM s GROUP BY k, {window.format(length)}"
    command = [PROGRAM, "query", sql, source, *([] if "COUNT" in window else ["--time", "ts"])]
    return min(cpu_of(command, bench.folder / "printed") for _ in range(3))


def large_windows(bench: Bench) -> None:
    sizes = {
        "TUMBLINGWINDOW(ms, {})": (200_000, 1000, 10_000),
        "HOPPINGWINDOW(ms, {}, 1000)": (200_000, 100, 10_000),
        "COUNTWINDOW({})": (200_000, 1000, 10_000),
        "SLIDINGWINDOW(ms, {})": (5000, 2, 50),
    }
    for window, (rows, groups, length) in sizes.items():
        base = window_seconds(bench, window, rows, groups, length)
        larger = {
            "rows": (10 * rows, groups, length),
            "groups": (rows, 10 * groups, length),
            "length": (rows, groups, 10 * length),
        }
        costs = {name: window_seconds(bench, window, *size) / base for name, size in larger.items()}
        print(window.split("(")[0], *(f"10× {name}: {cost:.1f}×;" for name, cost in costs.items()))


with tempfile.TemporaryDirectory(dir=BUILD) as folder:
    for measure in (large_windows, healthy_link, many_sinks_down, long_backlog):
        measure(Bench(Path(folder), None, None))
