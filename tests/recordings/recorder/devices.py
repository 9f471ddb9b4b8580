"""Records what kube-scheduler does with a pod that claims devices, and then with copies of it."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from pathlib import Path

from .api import Json, wait_until
from .cases.devices import VERSION, draw
from .live import Live, live_cluster
from .snapshot import delete_all

COPIES = 5
SCORED = re.compile(r'"Calculated node\'s final score for pod".* node="([^"]+)"')


def _create(live: Live, manifest: Json) -> None:
    """A claim is reserved for a pod by its uid, which only the server knows."""
    manifest = deepcopy(manifest)
    for user in manifest.get("status", {}).get("reservedFor", []):
        pod = live.call("GET", f"/api/v1/namespaces/default/pods/{user['name']}")
        user["uid"] = pod["metadata"]["uid"]
    live.create(manifest)


def _refusal(pod: Json) -> str | None:
    conditions = pod["status"].get("conditions", [])
    return next((each["message"] for each in conditions if each["status"] == "False"), None)


def _decided(live: Live, manifest: Json) -> Json:
    def has_answer() -> bool:
        pod = live.call("GET", live.path(manifest))
        return bool(pod["spec"].get("nodeName") or _refusal(pod))

    wait_until(has_answer, "the scheduler's decision")
    return live.call("GET", live.path(manifest))


def _decision(live: Live, probe: Json) -> Json:
    pod = _decided(live, probe)
    if node := pod["spec"].get("nodeName"):
        # The scheduler scores the nodes that would do, unless there is only one.
        return {"feasible": sorted({node, *SCORED.findall(live.log("scheduler"))})}
    if node := pod["status"].get("nominatedNodeName"):
        return {"feasible": [], "nominated": node}
    return {"feasible": [], "message": _refusal(pod)}


def _record(live: Live, objects: list[Json]) -> Json:
    for each in objects:
        _create(live, each)
    probe = objects[-1]
    live.start_kube_scheduler(verbosity=10)
    expected = _decision(live, probe)
    if expected["feasible"] and "priorityClassName" not in probe["spec"]:
        expected["copiesBound"] = 0
        for number in range(COPIES):
            copy = {**probe, "metadata": {"name": f"probe-{number}"}}
            live.create(copy)
            expected["copiesBound"] += "nodeName" in _decided(live, copy)["spec"]
    live.stop("scheduler")
    delete_all(live, [*live.items("v1", "Pod"), *live.items(VERSION, "ResourceClaim"), *objects])
    return expected


def record_devices(seeds: Iterable[int], logs: Path | None) -> Iterator[Json]:
    with live_cluster(logs) as live:
        live.start_controller_manager("resourceclaim-controller")
        for seed in seeds:
            objects = draw(random.Random(seed))
            expected = _record(live, objects)
            yield {"name": f"devices-{seed}", "objects": objects, "expected": expected}
