"""Records what the real schedulers and autoscalers do. Each command prints JSON, a value a line."""

from __future__ import annotations

import argparse
import json
import random
import socket
import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from .api import Json
from .devices import record_devices
from .loads import load_of
from .replay import replay
from .snapshot import record_snapshots
from .systems import snapshots_named
from .volumes import record_volumes


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m recorder", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    load = commands.add_parser("load", help="draw a load of jobs")
    load.add_argument("setup", help="such as kube-priorities, which systems/kube.py defines")
    load.add_argument("--seed", type=int, default=1)
    load.add_argument("--horizon", type=float, help="seconds during which jobs arrive")
    play = commands.add_parser("replay", help="play a load in real time")
    play.add_argument("load", type=Path)
    collect = commands.add_parser("collect", help="join each LOAD.json with its runs, LOAD.*.out")
    collect.add_argument("loads", type=Path, nargs="+")
    cases = commands.add_parser("cases", help="draw clusters for snapshots")
    cases.add_argument("system", help="such as kueue, which cases/kueue.py draws for")
    cases.add_argument("--seed", type=int, default=1, help="the first case's")
    cases.add_argument("--count", type=int, default=100)
    snapshot = commands.add_parser("snapshot", help="record what a system makes of each case")
    snapshot.add_argument("system")
    snapshot.add_argument("cases", type=Path)
    snapshot.add_argument("--runs", type=int, default=3, help="how often to play each case")
    volumes = commands.add_parser("volumes", help="record kube-scheduler on pods with volumes")
    devices = commands.add_parser("devices", help="record kube-scheduler on pods with devices")
    devices.add_argument("--seed", type=int, default=1, help="the first case's")
    devices.add_argument("--count", type=int, default=100)
    for each in (volumes, devices):
        each.add_argument("--logs", type=Path, help="keep the programs' logs in this folder")
    for each in (play, snapshot):
        each.add_argument("--programs", type=Path, default=Path(), help="the system's folder")
        each.add_argument("--logs", type=Path, help="keep the programs' logs in this folder")
    return parser


def _with_runs(path: Path) -> Json:
    texts = (each.read_text() for each in sorted(path.parent.glob(f"{path.stem}.*.out")))
    runs = [json.loads(text) for text in texts if text]
    if len(runs) < 2:
        sys.exit(f"{path} has {len(runs)} finished runs, and its scatter takes two")
    return {**json.loads(path.read_text()), "runs": runs}


def _answers(args: argparse.Namespace) -> Iterable[Json]:
    if args.command == "load":
        return [load_of(args.setup, args.seed, args.horizon)]
    if args.command == "collect":
        return map(_with_runs, args.loads)
    if args.command == "cases":
        draw = import_module(f"{__package__}.cases.{args.system.replace('-', '_')}").draw
        seeds = range(args.seed, args.seed + args.count)
        return ({"name": f"{args.system}-{n}", "objects": draw(random.Random(n))} for n in seeds)
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit(
            "Several of the programs listen on every interface. Run this in a network "
            "namespace that has only loopback, as README.md shows."
        )
    if args.command == "volumes":
        return record_volumes(args.logs)
    if args.command == "devices":
        return record_devices(range(args.seed, args.seed + args.count), args.logs)
    programs = args.programs.resolve()
    if args.command == "replay":
        return [replay(json.loads(args.load.read_text()), programs, args.logs)]
    cases = map(json.loads, args.cases.read_text().splitlines())
    return record_snapshots(snapshots_named(args.system), cases, programs, args.runs, args.logs)


if __name__ == "__main__":
    for answer in _answers(_parser().parse_args()):
        print(json.dumps(answer, separators=(",", ":")), flush=True)
