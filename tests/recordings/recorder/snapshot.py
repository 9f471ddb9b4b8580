"""Gives a real system a cluster's objects, and records what it has decided once it is quiet."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from .api import ApiError, Json
from .kubelet import remove_pod, run_pod
from .live import Live, key_of, live_cluster

POLL_S = 0.25
GIVE_UP_AFTER_S = 180
# How long victims linger, and the direction in which they then leave. An outcome that hinges on a
# race differs between these.
DEPARTURES = ((0, 1), (1, -1), (1, 1))


def pod_outcome(live: Live, objects: list[Json]) -> Json:
    """The node of each pod that was not bound to begin with, and the given pods that have gone."""
    given = {
        key_of(each): each["spec"].get("nodeName") for each in objects if each["kind"] == "Pod"
    }
    now = {key_of(each): each["spec"].get("nodeName") for each in live.items("v1", "Pod")}
    return {
        "placements": {key: node for key, node in now.items() if node and not given.get(key)},
        "evicted": sorted(given.keys() - now.keys()),
    }


@dataclass(frozen=True)
class Snapshots:
    """How one system is put to snapshots. The paths are the folder of programs."""

    # Creates a case's objects and lets the system decide. On exit the system must let go of them.
    decide: Callable[[Live, list[Json], Path], AbstractContextManager[None]]
    # Prepares a control plane, which then serves every case. Without it each run has a new one.
    prepare: Callable[[Live, Path], None] | None = None
    outcome: Callable[[Live, list[Json]], Json] = pod_outcome
    # The outcome has settled once it has not changed for this long.
    quiet_s: float = 5
    # Fields of the outcome that may differ between runs, as the system breaks ties at random.
    # Only the entries on which all runs agree are kept.
    tied_fields: tuple[str, ...] = ("placements",)
    # The objects other than pods that the system has evicted. The recorder deletes them.
    evicted: Callable[[Live], list[Json]] = lambda live: []


def snapshots_from(start: Callable[[Live, list[Json], Path], object], quiet_s: float) -> Snapshots:
    """Snapshots of any system that a replay can start."""

    @contextmanager
    def decide(live: Live, objects: list[Json], programs: Path) -> Iterator[None]:
        start(live, objects, programs)
        yield

    return Snapshots(decide, quiet_s=quiet_s)


def _created(manifest: Json) -> str:
    return str(manifest["metadata"].get("creationTimestamp", ""))


def create_in_order(live: Live, objects: Iterable[Json]) -> None:
    """Creates the objects of one kind in the order of their `creationTimestamp`.

    The server stamps its own times, in whole seconds, so each later time takes a later second.
    """
    stamp = ""
    for each in sorted(objects, key=_created):
        if stamp < (later := _created(each)):
            time.sleep(1.02 - time.time() % 1)
            stamp = later
        if namespace := each["metadata"].get("namespace"):
            with suppress(ApiError):  # It exists already.
                live.call("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
        live.create(each)


def delete_all(live: Live, objects: Iterable[Json]) -> None:
    """Deletes at once, whatever the finalizers."""
    for each in objects:
        with suppress(ApiError):  # It has gone already.
            options = {"gracePeriodSeconds": 0, "propagationPolicy": "Background"}
            live.call("DELETE", live.path(each), options)
            live.call("PATCH", live.path(each), {"metadata": {"finalizers": None}})


def _settled(live: Live, system: Snapshots, objects: list[Json], run: int) -> Json:
    """Plays the kubelets meanwhile. The number of the run decides how victims leave."""
    began = changed = time.monotonic()
    outcome: Json = {}
    deleted: dict[str, float] = {}
    linger_s, step = DEPARTURES[run % len(DEPARTURES)]

    def has_lingered(victim: Json) -> bool:
        return now >= deleted.setdefault(victim["metadata"]["uid"], now) + linger_s

    while (now := time.monotonic()) < changed + system.quiet_s:
        if now > began + GIVE_UP_AFTER_S:
            return {"error": "it did not settle"}
        live.check_programs()
        evicted = system.evicted(live)[::step]
        is_busy = bool(evicted)
        due = list(filter(has_lingered, evicted))
        delete_all(live, due[:1] if linger_s else due)
        for pod in live.items("v1", "Pod")[::step]:
            if "deletionTimestamp" in pod["metadata"]:
                is_busy = True
                if has_lingered(pod):
                    remove_pod(live, pod)
            elif pod["spec"].get("nodeName") and pod["status"]["phase"] == "Pending":
                is_busy = True
                run_pod(live, pod)
        latest = system.outcome(live, objects)
        if is_busy or latest != outcome:
            # A slow poll must not count as quiet time.
            outcome, changed = latest, time.monotonic()
        time.sleep(POLL_S)
    return outcome


def _agreed(system: Snapshots, runs: list[Json]) -> Json | None:
    first, *others = runs
    if "error" in first:
        return None
    agreed = dict(first)
    for run in others:
        if run.keys() != first.keys():
            return None
        for field, value in agreed.items():
            if field in system.tied_fields:
                agreed[field] = {
                    key: each for key, each in value.items() if run[field].get(key) == each
                }
            elif run[field] != value:
                return None
    return agreed


def record_snapshots(
    system: Snapshots, cases: Iterable[Json], programs: Path, runs: int, logs: Path | None
) -> Iterator[Json]:
    """Yields each case with its `expected` outcome or, if its runs disagree, with its `runs`."""

    def play(live: Live, objects: list[Json], run: int) -> Json:
        with system.decide(live, objects, programs):
            return _settled(live, system, objects, run)

    def play_alone(objects: list[Json], run: int) -> Json:
        with live_cluster(logs) as live:
            return play(live, objects, run)

    def record_each(play_case: Callable[[list[Json], int], Json]) -> Iterator[Json]:
        for case in cases:
            outcomes = [play_case(case["objects"], 0)]
            if "error" not in outcomes[0]:
                outcomes += [play_case(case["objects"], run) for run in range(1, runs)]
            expected = _agreed(system, outcomes)
            result: Json = {"runs": outcomes} if expected is None else {"expected": expected}
            yield {"name": case["name"], "objects": case["objects"], **result}

    if system.prepare is None:
        yield from record_each(play_alone)
        return
    with live_cluster(logs) as shared:
        system.prepare(shared, programs)
        yield from record_each(lambda objects, run: play(shared, objects, run))
