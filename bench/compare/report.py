"""Measures muster against the real kube-scheduler, and writes report.md with its plots."""

from __future__ import annotations

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import matplotlib.pyplot as plt

import cases
from baseline import NODES, PODS, Baseline, measure_baseline
from dump import write_dump
from timing import Muster, Timing

EXAMPLES = Path(__file__).parent.parent.parent / "scenarios"
QUALITY_SCENARIOS = ["gang-schedulers", "etl-on-spot", "training-preemption", "gpu-reservation"]
SIZES = [0.1, 0.3, 1, 3, 10]
HOURS = [2.4, 8, 24, 72, 240]

Row = list[str]


def table(header: Row, rows: Iterable[Row]) -> str:
    lines = ["| " + " | ".join(header) + " |", "|---" * len(header) + "|"]
    for row in rows:
        lines.append("| " + " | ".join(row) + " |")
        print(lines[-1], file=sys.stderr)
    return "\n".join(lines)


def judged(target: str, met: bool) -> str:
    return target + ("" if met else " (**missed**)")


class Report:
    def __init__(self, muster: Muster, baseline: Baseline, scratch: Path) -> None:
        self._muster = muster
        self._baseline = baseline
        self._scratch = scratch

    def _file_of(self, documents: cases.Documents) -> Path:
        path = self._scratch / "case.json"
        path.write_text("\n".join(json.dumps(each) for each in documents))
        return path

    def rates(self) -> Iterator[Row]:
        for case in cases.RATES:
            run = self._muster.median("run", self._file_of(case.documents()))
            times = run.rate / self._baseline.rate
            target = judged(f"{case.target:,}", times >= case.target) if case.target else ""
            yield [case.name, f"{run.pods:,.0f}", f"{round(run.rate, -3):,.0f}",
                   f"{round(times, -1):,.0f}", target, f"{run.megabytes:.0f}"]

    def scaling(self, size: float, hours: float) -> Timing:
        return self._muster.median("run", self._file_of(cases.scaled(size, hours)))

    def others(self, by_size: list[Timing], by_hours: list[Timing],
               snapshot: Path) -> Iterator[Row]:
        dearer = by_size[SIZES.index(1)].rate / by_size[-1].rate
        yield ["Ten times the nodes and load", f"{dearer:.1f} times the cost of a pod",
               judged("3", dearer <= 3)]
        day, long = by_hours[HOURS.index(24)], by_hours[-1]
        longer = long.cpu_seconds / day.cpu_seconds
        jobs = [each.answer["metrics"]["jobs"]["submitted"] for each in (day, long)]
        per_job = (long.megabytes - day.megabytes) * 1e6 / (jobs[1] - jobs[0])
        yield ["Ten times the horizon",
               f"{longer:.1f} times the time, and {per_job:.0f} bytes for each further job",
               judged("11", longer <= 11)]
        place = self._muster.median("place", snapshot)
        cheaper = self._baseline.cpu_seconds / place.cpu_seconds
        yield ["`place` on the baseline's cluster",
               f"{place.cpu_seconds:.2f} s, or {cheaper:.0f} times less CPU",
               judged("100", cheaper >= 100)]
        dump = write_dump(self._scratch / "dump.json", megabytes=200)
        read = self._muster.median("place", dump)
        yield [f"`place` on a dump of {dump.stat().st_size / 1e6:.0f} MB",
               f"{read.wall_seconds:.1f} s and {read.megabytes:.0f} MB",
               judged("5 s and 500 MB", read.wall_seconds < 5 and read.megabytes < 500)]
        short = self._file_of(cases.scaled(hours=3))
        one, two = (self._muster.median("run", short, "--runs", "16", "--threads", threads)
                    for threads in "12")
        faster = one.wall_seconds / two.wall_seconds
        yield ["`--runs 16` on two cores", f"{faster:.2f} times one core",
               judged("1.8", faster >= 1.8)]

    def quality(self) -> Iterator[Row]:
        for name in QUALITY_SCENARIOS:
            for scheduler in cases.SCHEDULERS:
                metrics = self._muster.once(
                    "run", EXAMPLES / f"{name}.yaml", "--runs", "10",
                    "--set", f"schedulerOverride={scheduler}").answer["metrics"]
                used = max(share for share in metrics["utilisation"].values() if share is not None)
                yield [name, scheduler, f"{metrics['wait']['p95']:,.0f}", f"{used:.0%}",
                       f"{metrics['pods']['preempted']:,.0f}",
                       f"{metrics['jobs']['unfinished']:,.0f}", f"{metrics['cost']['total']:,.0f}"]


def plot(by_size: list[Timing], by_hours: list[Timing], path: Path) -> None:
    figure, (nodes, time, memory) = plt.subplots(1, 3, figsize=(12, 3.4), layout="constrained")
    nodes.semilogx([NODES * each for each in SIZES], [1e6 / each.rate for each in by_size], "o-")
    nodes.set(xlabel="Nodes, under a load in proportion", ylabel="CPU µs for each pod", ylim=0)
    time.plot(HOURS, [each.cpu_seconds for each in by_hours], "o-")
    time.set(xlabel="Horizon (hours)", ylabel="CPU seconds", ylim=0)
    memory.plot(HOURS, [each.megabytes for each in by_hours], "o-")
    memory.set(xlabel="Horizon (hours)", ylabel="Peak memory (MB)", ylim=0)
    figure.savefig(path)


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}"


def write_report(options: argparse.Namespace, scratch: Path) -> str:
    snapshot = scratch / "snapshot.json"
    baseline = measure_baseline(options.kubernetes, snapshot)
    report = Report(Muster(options.build / "muster", options.repeats), baseline, scratch)
    by_size = [report.scaling(size, 24) for size in SIZES]
    by_hours = [report.scaling(1, hours) for hours in HOURS]
    plot(by_size, by_hours, options.out / "scaling.svg")
    suite = subprocess.check_output([options.build / "bench" / "muster_bench"], text=True)
    return "\n\n".join([
        "# Benchmark report",
        f"On {hardware()}, kube-scheduler {baseline.version} bound {PODS:,} pods on {NODES:,} "
        f"nodes in {baseline.cpu_seconds:.1f} s of its own CPU time: {baseline.rate:.0f} pods per "
        "CPU-second. It also pays for talking to its API server. muster's figures are of its whole "
        f"process on one thread. Each is the median of {options.repeats}.",
        "## Rates",
        table(["Load", "Pods bound", "Per CPU-second", "Times the baseline", "Target", "Peak MB"],
              report.rates()),
        "## Scaling",
        table(["Work", "Measured", "Target"], report.others(by_size, by_hours, snapshot)),
        "![Cost against nodes and horizon](scaling.svg)",
        "## Schedulers",
        "Means of 10 runs, with each scheduler's defaults. Use is of the busiest resource.",
        table(["Scenario", "Scheduler", "Wait p95 (s)", "Use", "Pods preempted", "Jobs unfinished",
               "Cost"], report.quality()),
        "## Google Benchmark",
        f"```\n{suite}```\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="CMake's build folder")
    parser.add_argument("--kubernetes", type=Path, required=True,
                        help="the folder of etcd, kube-apiserver and kube-scheduler")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        (options.out / "report.md").write_text(write_report(options, Path(scratch)))
    print(options.out / "report.md")


if __name__ == "__main__":
    main()
