"""Kueue's topology-aware scheduling: the snapshots of kueue.py, with the assigned domains."""

import copy
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..api import Json
from ..live import Live
from . import kueue

HOST = "kubernetes.io/hostname"
# The condition of a node that fails only once Kueue has counted the Workloads on it.
FAILED = {"type": "Ready", "status": "Unknown"}


def is_ready(node: Json) -> bool:
    return bool(node["status"]["conditions"][0]["status"] == "True")


@contextmanager
def decide(live: Live, objects: list[Json], programs: Path) -> Iterator[None]:
    before = copy.deepcopy(objects)
    failing = [each for each in before if each.get("status", {}).get("conditions") == [FAILED]]
    for node in failing:
        node["status"]["conditions"][0]["status"] = "True"
    with kueue.decide(live, before, programs):
        for node in failing:
            live.call("PATCH", f"{live.path(node)}/status", {"status": {"conditions": [FAILED]}})
            time.sleep(2)  # Kueue backs off for a second before it looks for another node.
        yield


def _value(values: Json, index: int) -> str:
    if "universal" in values:
        return str(values["universal"])
    own = values["individual"]
    return f"{own.get('prefix', '')}{own['roots'][index]}{own.get('suffix', '')}"


def _domains(assignment: Json) -> dict[str, int]:
    """The pods of each domain, which is named by its label values with slashes between them."""
    return {
        "/".join(_value(each, index) for each in part["valuesPerLevel"]): (
            part["podCounts"].get("universal") or part["podCounts"]["individual"][index]
        )
        for part in assignment["slices"]
        for index in range(part["domainCount"])
    }


def outcome(live: Live, objects: list[Json]) -> Json:
    domains = {
        each["metadata"]["name"]: assigned
        for each in live.items(kueue.VERSION, "Workload")
        if (
            assigned := {
                own["name"]: _domains(own["topologyAssignment"])
                for own in each.get("status", {}).get("admission", {}).get("podSetAssignments", [])
                if "topologyAssignment" in own
            }
        )
    }
    return {**kueue.outcome(live, objects), "domains": domains}


SNAPSHOTS = replace(kueue.SNAPSHOTS, decide=decide, outcome=outcome)
