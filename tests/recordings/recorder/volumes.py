"""Records kube-scheduler's first decision about a pod with volumes, one case a line.

No controller runs, so each claim and volume stays in the phase that its case gives it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from .api import Json, wait_until
from .cases.volumes import cases
from .live import Live, live_cluster
from .snapshot import delete_all

# The scheduler scores the nodes that would do, unless there is only one, which it then takes.
FEASIBLE = re.compile(
    r'"(?:Calculated node\'s final score for pod|AssumePodVolumes)".* node="([^"]+)"'
)


def _decision(live: Live, probe: Json) -> Json | None:
    log = live.log("scheduler")
    if '"AssumePodVolumes"' in log:
        return {"feasible": sorted(set(FEASIBLE.findall(log)))}
    for condition in live.call("GET", live.path(probe))["status"].get("conditions", []):
        if condition["type"] == "PodScheduled" and condition["status"] == "False":
            return {"feasible": [], "message": condition["message"]}
    return None


def _record(live: Live, objects: list[Json]) -> Json | None:
    for each in objects:
        live.create(each)
        if "deletionTimestamp" in each["metadata"]:
            live.call("DELETE", live.path(each))  # Its finalizer keeps it.
    live.start_kube_scheduler(verbosity=10)
    wait_until(lambda: _decision(live, objects[-1]), "the scheduler's decision")
    decision = _decision(live, objects[-1])
    live.stop("scheduler")
    delete_all(live, reversed(objects))
    return decision


def record_volumes(logs: Path | None) -> Iterator[Json]:
    with live_cluster(logs) as live:
        for case in cases():
            yield {**case, "expected": _record(live, case["objects"])}
