"""Stands in for a cloud: the machines that an autoscaler can buy, their start-up and their bill."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

from .api import ApiError, Json
from .draws import GPU
from .live import Live

BOOT_S = 20
TYPE_LABEL = "node.kubernetes.io/instance-type"


@dataclass(frozen=True)
class Machine:
    gpus: int
    cpu: int
    memory_gib: int
    price_per_hour: float

    @property
    def capacity(self) -> Json:
        return {
            "cpu": str(self.cpu),
            "memory": f"{self.memory_gib}Gi",
            GPU: str(self.gpus),
            "pods": "110",
        }


# Only GPUs run out. A larger machine is cheaper for each GPU, and wastes less when it is full.
MACHINES = {
    "gpu1": Machine(1, 8, 64, 1.3),
    "gpu4": Machine(4, 30, 240, 4.6),
    "gpu8": Machine(8, 58, 464, 8.4),
}


def ready_condition(holds: bool) -> Json:
    stamp = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {
        "type": "Ready",
        "status": str(holds),
        "lastHeartbeatTime": stamp,
        "lastTransitionTime": stamp,
    }


def system_node() -> Json:
    """A node that holds no job. With none at all, kube-scheduler retries only after a back-off."""
    room = {"cpu": "2", "memory": "4Gi", "pods": "110"}
    status = {"capacity": room, "allocatable": room, "conditions": [ready_condition(True)]}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "system"}, "status": status}


def patch(live: Live, target: Json, suffix: str, body: Json) -> None:
    try:
        live.call("PATCH", live.path(target) + suffix, body)
    except ApiError as error:
        if error.status != 404:
            raise


class Bill:
    """Each object of a collection is a machine, paid for from when it has a type until it goes."""

    def __init__(self, live: Live, collection: str) -> None:
        self._launched: dict[str, tuple[str, float]] = {}
        self._gone: dict[str, float] = {}
        live.watch(collection, self._on_change)

    def _on_change(self, change: str, machine: Json) -> None:
        meta = machine["metadata"]
        if change == "DELETED":
            self._gone[meta["uid"]] = time.monotonic()
        elif kind := meta.get("labels", {}).get(TYPE_LABEL):
            self._launched.setdefault(meta["uid"], (kind, time.monotonic()))

    def so_far(self) -> Json:
        now = time.monotonic()
        lives = [
            (kind, self._gone.get(uid, now) - since)
            for uid, (kind, since) in self._launched.copy().items()
        ]
        return {
            "nodeSeconds": round(sum(seconds for _, seconds in lives), 1),
            "cost": round(
                sum(MACHINES[kind].price_per_hour * seconds for kind, seconds in lives) / 3600, 4
            ),
            "launched": dict(sorted(Counter(kind for kind, _ in lives).items())),
        }
