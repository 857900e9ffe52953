"""Runs workloads beside the peers, taking turns, and prints the medians with their ratios."""

import argparse
import statistics
import tempfile
from pathlib import Path

from bench import file_workloads, mqtt_workloads
from bench.workload import OORT, Bench, Workload
from support.oort import BUILD

WORKLOADS = {each.name: each for each in [*file_workloads.WORKLOADS, *mqtt_workloads.WORKLOADS]}


def report(workload: Workload, bench: Bench, runs: int) -> None:
    contenders = {name: run for name, run in workload.contenders.items() if bench.has(name)}
    rounds = [{name: run(bench) for name, run in contenders.items()} for _ in range(runs)]
    rates = {name: statistics.median(each[name] for each in rounds) for name in contenders}
    for name, rate in rates.items():
        ratio, target = rates[OORT] / rate, workload.targets.get(name)
        verdict = f"{target:g}×, {'met' if ratio >= target else 'missed'}" if target else ""
        heading = f"`{workload.name}` | {workload.unit}" if name == OORT else " | "
        shown = "" if name == OORT else f"{ratio:,.2f}×" if ratio < 10 else f"{ratio:,.0f}×"
        print(f"| {heading} | {name} | {rate:,.0f} | {shown} | {verdict} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"of {', '.join(WORKLOADS)}; or else all")
    parser.add_argument("--ekuiper", type=Path, help="the program kuiperd")
    parser.add_argument("--fluent-bit", type=Path, help="the program fluent-bit")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.workloads) - WORKLOADS.keys():
        parser.error(f"there is no workload {', '.join(unknown)}")

    print("| Workload | Measure | Contender | Median | `oort run` to it | Target |")
    print("|---|---|---|--:|--:|---|")
    # Beside the build, since /tmp may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        bench = Bench(Path(folder), options.ekuiper, options.fluent_bit)
        for name in options.workloads or WORKLOADS:
            report(WORKLOADS[name], bench, options.runs)


main()
