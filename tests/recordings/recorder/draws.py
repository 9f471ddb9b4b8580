"""What the setups in systems/ are made of: drawn jobs, their manifests, and the cluster."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .api import Json
from .kubelet import Job
from .live import Live

GPU = "nvidia.com/gpu"
NODES = 8
TEAMS = ("red", "green", "blue")
# Pods, GPUs for each, and how often.
SHAPES = [
    (1, 1, 30),
    (1, 2, 14),
    (1, 4, 12),
    (1, 8, 8),
    (4, 1, 10),
    (2, 4, 8),
    (3, 2, 8),
    (2, 8, 6),
    (4, 8, 3),
]
PRIORITIES = {"low": 10, "high": 1000}
# The fields of a `Setup` that lasts an hour, with jobs of 2 to 15 minutes.
HOUR: Json = {"horizon": 3200, "stretch": 5, "load": 0.7}


@dataclass(frozen=True)
class Draw:
    name: str
    at: float
    runtime: float
    pods: int
    gpus: int
    team: str
    priority: str

    @property
    def requests(self) -> Json:
        return {"cpu": str(6 * self.gpus), "memory": f"{40 * self.gpus}Gi", GPU: str(self.gpus)}

    @property
    def size_class(self) -> str:
        return "whole-node pods" if self.gpus == 8 else "smaller pods"


def draws(rng: random.Random, setup: Setup) -> list[Draw]:
    """Jobs of 20 s to 3 minutes, times `stretch`, which ask for `load` times the GPUs."""
    sizes, weights = [(pods, gpus) for pods, gpus, _ in SHAPES], [weight for *_, weight in SHAPES]
    mean_gpu_seconds = (
        70
        * setup.stretch
        * sum(pods * gpus * weight for pods, gpus, weight in SHAPES)
        / sum(weights)
    )
    made: list[Draw] = []
    at = 0.0
    while at < setup.horizon:
        pods, gpus = rng.choices(sizes, weights)[0]
        runtime = round(setup.stretch * min(180.0, max(20.0, rng.lognormvariate(4.1, 0.55))), 1)
        team = rng.choices(TEAMS, (5, 3, 2))[0]
        priority = "high" if rng.random() < 0.2 and setup.priorities else "low"
        made.append(Draw(f"j{len(made):03}", round(at, 1), runtime, pods, gpus, team, priority))
        # Creation times have whole seconds, so closer arrivals would have no certain order.
        at += 1.1 + rng.expovariate(1 / max(0.1, mean_gpu_seconds / (setup.load * NODES * 8) - 1.1))
    return [setup.reshape(each) for each in made]


def pod_template(draw: Draw, **spec: Any) -> Json:
    container = {
        "name": "main",
        "image": "none",
        "resources": {"requests": draw.requests, "limits": draw.requests},
    }
    return {
        "metadata": {"labels": {"replay/job": draw.name}},
        "spec": {
            "restartPolicy": "Never",
            "priorityClassName": draw.priority,
            "containers": [container],
            **spec,
        },
    }


def batch_job(draw: Draw, **pod_spec: Any) -> Json:
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": draw.name, "namespace": "default"},
        "spec": {
            "parallelism": draw.pods,
            "completions": draw.pods,
            "backoffLimit": 1000,
            "template": pod_template(draw, **pod_spec),
        },
    }


def fixed_cluster() -> Json:
    room = {"cpu": 64, "memory": "480Gi", GPU: 8}
    return {"nodePools": [{"name": "gpu", "count": NODES, "allocatable": room, "pricePerHour": 1}]}


# Called once the last job has ended. What it returns is added to the run, such as `nodeSeconds`.
Finish = Callable[[], Json]


@dataclass(frozen=True)
class Setup:
    # Takes the nodes and `objects`, and the programs' folder. Returns once the system takes jobs.
    start: Callable[[Live, list[Json], Path], Finish | None]
    manifest: Callable[[Draw], Json]
    objects: tuple[Json, ...] = ()
    # Objects that are created just before a job, such as its PodGroup. Each is named after the job.
    companions: Callable[[Draw], list[Json]] = lambda draw: []
    # Fields of the Scenario, beside its workloads.
    scenario: Json = field(default_factory=fixed_cluster)
    # The texts of the files that the Scenario names.
    files: dict[str, str] = field(default_factory=dict)
    # Whether a job's pods work only together (kubelet.py).
    gangs: bool = False
    # Whether a deleted running pod counts as lost. muster leaves out those that their job deletes.
    is_loss: Callable[[Json], bool] = lambda pod: True
    # For jobs of another shape: what a drawn job becomes, and how its pods make progress.
    reshape: Callable[[Draw], Draw] = lambda draw: draw
    job_type: type[Job] = Job
    priorities: bool = False
    teams: bool = False
    load: float = 1.4
    # The seconds during which jobs arrive.
    horizon: float = 300
    stretch: float = 1
    # For a system that is configured by the Scenario: `start`, with a load's own Scenario first.
    start_as: Callable[[Json, Live, list[Json], Path], Finish] | None = None
