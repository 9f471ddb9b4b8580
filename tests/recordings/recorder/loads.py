"""A seeded load: a cluster, and jobs as real manifests. muster and a replay read these alike."""

from __future__ import annotations

import random
from collections import defaultdict
from dataclasses import replace

from .api import Json
from .draws import PRIORITIES, Draw, Setup, draws
from .systems import setup_named


def classes_of(jobs: list[Draw], setup: Setup) -> dict[str, list[str]]:
    classes = defaultdict(list)
    for job in jobs:
        classes[job.size_class].append(job.name)
        if setup.priorities:
            classes[f"{job.priority} priority"].append(job.name)
        if setup.teams:
            classes[f"team {job.team}"].append(job.name)
    return classes


def load_of(name: str, seed: int, horizon: float | None) -> Json:
    setup = setup_named(name)
    jobs = draws(random.Random(seed), replace(setup, horizon=horizon or setup.horizon))
    scenario = {
        "apiVersion": "muster/v1",
        "kind": "Scenario",
        "name": f"{name}-{seed}",
        **setup.scenario,
        "workloads": [
            {
                "name": d.name,
                "arrivals": {"at": [f"{d.at}s"]},
                "runtime": f"{d.runtime}s",
                "manifest": setup.manifest(d),
            }
            for d in jobs
        ],
    }
    priority_classes = [
        {
            "apiVersion": "scheduling.k8s.io/v1",
            "kind": "PriorityClass",
            "metadata": {"name": key},
            "value": value,
        }
        for key, value in PRIORITIES.items()
    ]
    companions = [each for job in jobs for each in setup.companions(job)]
    return {
        "name": scenario["name"],
        "setup": name,
        "classes": classes_of(jobs, setup),
        "pods": {job.name: job.pods for job in jobs},
        **({"files": setup.files} if setup.files else {}),
        "objects": [scenario, *priority_classes, *setup.objects, *companions],
    }
