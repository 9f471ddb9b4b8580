"""Runs muster as a user would, and takes the whole process's time and memory."""

from __future__ import annotations

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from control_plane import Json


@dataclass(frozen=True)
class Timing:
    cpu_seconds: float
    wall_seconds: float
    megabytes: float
    answer: Json

    @property
    def pods(self) -> float:
        return float(self.answer["metrics"]["pods"]["bound"])

    @property
    def rate(self) -> float:
        return self.pods / self.cpu_seconds


@dataclass(frozen=True)
class Muster:
    binary: Path
    repeats: int

    def once(self, *arguments: str | Path) -> Timing:
        # GNU time starts the child, whose peak memory would otherwise include this process's.
        with tempfile.NamedTemporaryFile("r") as usage:
            done = subprocess.run(["time", "-f", "%U %S %e %M", "-o", usage.name,
                                   self.binary, *arguments, "-o", "json"],
                                  capture_output=True, text=True)
            # 1 is an answer too: a missed objective.
            if done.returncode > 1:
                raise RuntimeError(done.stderr)
            user, system, wall, kibibytes = map(float, usage.read().split()[-4:])
        return Timing(user + system, wall, kibibytes * 1024 / 1e6, json.loads(done.stdout))

    def median(self, *arguments: str | Path) -> Timing:
        timings = [self.once(*arguments) for _ in range(self.repeats)]
        return sorted(timings, key=lambda each: each.cpu_seconds)[self.repeats // 2]
