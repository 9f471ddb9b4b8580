"""Kueue with admission fair sharing. Needs `kueue` and `kueue-crds/`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..api import Json, wait_until
from ..draws import GPU, NODES, Setup
from ..live import Live
from ..snapshot import create_in_order, delete_all
from . import kueue

TEAM_WEIGHTS = {"red": "1", "green": "1", "blue": "2"}


def _teams() -> Setup:
    """Three teams share one ClusterQueue."""
    scope = {"admissionMode": "UsageBasedAdmissionFairSharing"}
    shared, local = kueue.queue("all", NODES, admissionScope=scope)
    teams = (
        local
        | {
            "metadata": {"name": team, "namespace": "default"},
            "spec": {"clusterQueue": "all", "fairSharing": {"weight": weight}},
        }
        for team, weight in TEAM_WEIGHTS.items()
    )
    rules = {
        "usageHalfLifeTime": "2m",
        "usageSamplingInterval": "15s",
        "resourceWeights": {"cpu": 0, "memory": 0, GPU: 1},
    }
    configuration = {**kueue.CONFIGURATION, "admissionFairSharing": rules}
    objects = (configuration, *kueue.COMMON, shared, *teams)
    return Setup(kueue.start, lambda draw: kueue.job(draw, draw.team), objects, teams=True)


SETUPS = {"kueue_usage": _teams()}


def _await_all(live: Live, kind: str, active: str) -> None:
    def has_state(manifest: Json) -> bool:
        conditions = manifest.get("status", {}).get("conditions", [])
        return any(each["type"] == "Active" and each["status"] == active for each in conditions)

    wait_until(lambda: all(map(has_state, live.items(kueue.VERSION, kind))), f"each {kind}")


@contextmanager
def decide(live: Live, objects: list[Json], programs: Path) -> Iterator[None]:
    """Kueue reads a LocalQueue's history only once that is active, and would admit meanwhile.

    So the queues first become active with no Workloads. The flavor then goes until those are there.
    """
    workloads = [each for each in objects if each["kind"] == "Workload"]
    flavor = next(each for each in objects if each["kind"] == "ResourceFlavor")
    with kueue.decide(live, [each for each in objects if each not in workloads], programs):
        _await_all(live, "LocalQueue", "True")
        time.sleep(1)
        delete_all(live, [flavor])
        _await_all(live, "ClusterQueue", "False")
        create_in_order(live, workloads)
        wait_until(
            lambda: all("status" in each for each in live.items(kueue.VERSION, "Workload")), "Kueue"
        )
        time.sleep(1)
        live.create(flavor)
        _await_all(live, "ClusterQueue", "True")
        yield
        delete_all(live, reversed(workloads))


SNAPSHOTS = replace(kueue.SNAPSHOTS, decide=decide)
