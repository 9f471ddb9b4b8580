"""Times the real kube-scheduler on a backlog of batch pods. It reads /proc, so it needs Linux."""

from __future__ import annotations

import json
import os
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from control_plane import ControlPlane, Json, wait_for

NODES = 5000
PODS = 5000


@dataclass(frozen=True)
class Baseline:
    version: str
    # Of the scheduler alone, after its start-up.
    cpu_seconds: float

    @property
    def rate(self) -> float:
        return PODS / self.cpu_seconds


def node(draw: random.Random, index: int) -> Json:
    name = f"node-{index:05}"
    cores = draw.choice([16, 32, 64])
    spot = draw.random() < 0.5
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {
            "kubernetes.io/hostname": name,
            "topology.kubernetes.io/zone": "zone-" + draw.choice("abc"),
            "capacity-type": "spot" if spot else "on-demand"}},
        "spec": {"taints": [{"key": "spot", "value": "true", "effect": "NoSchedule"}] * spot},
        "status": {"allocatable": {"cpu": str(cores), "memory": f"{4 * cores}Gi", "pods": "110"}},
    }


def pod(draw: random.Random, index: int) -> Json:
    """Every third one must run on spot."""
    requests = {"cpu": draw.choice(["500m", "1", "2", "4"]),
                "memory": draw.choice(["1Gi", "2Gi", "4Gi", "8Gi"])}
    spec: Json = {"containers": [
        {"name": "main", "image": "task", "resources": {"requests": requests}}]}
    if index % 3 == 0:
        spot = {"key": "capacity-type", "operator": "In", "values": ["spot"]}
        spec["tolerations"] = [{"key": "spot", "operator": "Exists"}]
        spec["affinity"] = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {
            "nodeSelectorTerms": [{"matchExpressions": [spot]}]}}}
    labels = {"app": draw.choice(["etl", "training", "reports"])}
    return {"apiVersion": "v1", "kind": "Pod", "spec": spec,
            "metadata": {"name": f"task-{index:06}", "namespace": "default", "labels": labels}}


def cpu_seconds_of(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure_baseline(programs: Path, snapshot: Path) -> Baseline:
    """Also writes the cluster to `snapshot`, as the scheduler found it."""
    draw = random.Random(1)
    with tempfile.TemporaryDirectory() as folder, ControlPlane(programs, Path(folder)) as plane:
        plane.start_api()
        objects = plane.create("/api/v1/nodes", [node(draw, each) for each in range(NODES)])
        objects += plane.create("/api/v1/namespaces/default/pods",
                                [pod(draw, each) for each in range(PODS)])
        for each in objects:
            # kubectl hides these too.
            del each["metadata"]["managedFields"]
        snapshot.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))

        scheduler = plane.start_scheduler()
        # A watch would load the API server, so progress comes from the log.
        log = plane.log_of("kube-scheduler")
        wait_for(lambda: log.read_bytes().count(b"Added node to") >= NODES, "start-up", 600)
        start_up = cpu_seconds_of(scheduler)
        wait_for(lambda: log.read_bytes().count(b"Successfully bound") >= PODS, "bindings", 1800)
        spent = cpu_seconds_of(scheduler) - start_up
    version = subprocess.check_output([programs / "kube-scheduler", "--version"], text=True)
    return Baseline(version.split()[-1], spent)
