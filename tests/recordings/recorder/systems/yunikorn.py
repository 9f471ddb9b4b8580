"""YuniKorn with batch Jobs. Needs `yunikorn`.

It listens on port 9080 of every interface, so give each run a network namespace of its own.
"""

import json
import math
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import yaml

from ..api import Json, wait_until
from ..draws import GPU, Draw, Setup, batch_job
from ..live import Live
from ..snapshot import Snapshots, create_in_order, delete_all

TEAM_NODES = {"red": 3, "green": 3, "blue": 2}
PREFIX = "yunikorn.apache.org/"
# Every leaf of a snapshot has this delay. It must outlast the creation of the pods, so on a slow
# machine the recorder lengthens it, which moves all attempts alike.
PREEMPTION_DELAY_S = 7
ATTEMPT_INTERVAL_S = 15
RESERVATION_DELAY_S = 2


def _spawn(live: Live, programs: Path, *variables: str) -> None:
    environment = [f"KUBECONFIG={live.kubeconfig}", "NAMESPACE=default", *variables]
    live.spawn("yunikorn", ["env", *environment, str(programs / "yunikorn")])


def start(live: Live, objects: list[Json], programs: Path) -> None:
    live.create_all(objects)
    live.start_controller_manager()
    _spawn(live, programs)

    def has_nodes() -> bool:
        live.check_programs()
        time.sleep(1)
        return any(
            each["reason"] == "NodeAccepted" for each in live.call("GET", "/api/v1/events")["items"]
        )

    wait_until(has_nodes, "YuniKorn", seconds=180)
    time.sleep(8)


def config_map(queues: list[Json], **settings: Json) -> Json:
    root = {"name": "root", "submitacl": "*", "queues": queues}
    partition: Json = {
        "name": "default",
        "placementrules": [{"name": "provided"}],
        "queues": [root],
        **settings,
    }
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "yunikorn-configs", "namespace": "default"},
        "data": {"queues.yaml": yaml.safe_dump({"partitions": [partition]})},
    }


def team_queue(name: str, nodes: int) -> Json:
    guaranteed = {"vcore": str(48 * nodes), "memory": f"{320 * nodes}Gi", GPU: str(8 * nodes)}
    return {"name": name, "resources": {"guaranteed": guaranteed}}


def job(draw: Draw, queue: str) -> Json:
    """With the labels that the admission controller would add."""
    manifest = batch_job(draw, schedulerName="yunikorn")
    manifest["spec"]["template"]["metadata"]["labels"] |= {
        "applicationId": draw.name,
        "queue": f"root.{queue}",
    }
    return manifest


def gang(draw: Draw, queue: str, annotations: Json) -> Json:
    """Its placeholders lack the label `replay/job`, and so do not count as its pods."""
    manifest = job(draw, queue)
    if draw.pods > 1:
        groups = [{"name": "worker", "minMember": draw.pods, "minResource": draw.requests}]
        manifest["spec"]["template"]["metadata"]["annotations"] = {
            "yunikorn.apache.org/task-group-name": "worker",
            "yunikorn.apache.org/task-groups": json.dumps(groups),
            **annotations,
        }
    return manifest


TEAMS = config_map([team_queue(team, nodes) for team, nodes in TEAM_NODES.items()])
# With the default of 15 minutes, a replay would give up on gangs that block each other.
IMPATIENT = {"yunikorn.apache.org/schedulingPolicyParameters": "placeholderTimeoutInSeconds=180"}
SETUPS = {
    "yunikorn": Setup(start, lambda draw: gang(draw, "all", {}), (config_map([{"name": "all"}]),)),
    "yunikorn-queues": Setup(start, lambda draw: job(draw, draw.team), (TEAMS,), teams=True),
    "yunikorn-queues-gangs": Setup(
        start, lambda draw: gang(draw, draw.team, IMPATIENT), (TEAMS,), teams=True
    ),
}


def _with_delay(queues_yaml: str, seconds: int) -> str:
    return queues_yaml.replace(f"delay: {PREEMPTION_DELAY_S}s", f"delay: {seconds}s")


def _created(pod: Json) -> float:
    return datetime.fromisoformat(pod["metadata"]["creationTimestamp"]).timestamp()


def _without_headroom(queues_yaml: str) -> str:
    config = yaml.safe_load(queues_yaml)
    for queue in config["partitions"][0]["queues"][0]["queues"]:
        # YuniKorn ignores a max in which every amount is 0.
        queue["resources"].setdefault("max", {}).update({"pods": "0", "example.com/any": "1"})
    return str(yaml.safe_dump(config))


@contextmanager
def _decide(live: Live, objects: list[Json], programs: Path) -> Iterator[None]:
    """Holds YuniKorn back until it has every pod, as the shim submits applications in any order.

    One update of the queues then releases them all. A max would make YuniKorn reject the gangs, so
    cordons hold the pods until those are accepted. The newest pods are then between one and two
    seconds old, as at muster's time 0, and so cannot reserve a node yet.
    """
    settings, nodes, pods = (
        [each for each in objects if each["kind"] == kind] for kind in ("ConfigMap", "Node", "Pod")
    )

    def has_started() -> bool:
        live.check_programs()
        return "scheduler state initialized" in live.log("yunikorn")

    def configure(queues_yaml: str) -> None:
        live.call("PATCH", live.path(settings[0]), {"data": {"queues.yaml": queues_yaml}})
        time.sleep(0.25)

    queues_yaml = settings[0]["data"]["queues.yaml"]
    without_preemption = _with_delay(queues_yaml, 3600)
    live.create_all(each for each in objects if each not in nodes + pods)
    configure(without_preemption)
    live.create_all({**each, "spec": {**each["spec"], "unschedulable": True}} for each in nodes)
    # With more threads, equally good nodes would race each other for a preemption.
    _spawn(live, programs, "GOMAXPROCS=1")
    try:
        wait_until(has_started, "YuniKorn")
        create_in_order(live, pods)
        made = live.items("v1", "Pod")
        oldest, newest = min(map(_created, made)), max(map(_created, made))
        time.sleep(0.8)
        configure(_without_headroom(without_preemption))
        for node in nodes:
            live.call("PATCH", live.path(node), {"spec": {"unschedulable": False}})
        time.sleep(0.25)
        _OUTCOME.delay_s = max(PREEMPTION_DELAY_S, math.ceil(time.time() - oldest) + 2)
        _OUTCOME.is_late = time.time() >= newest + RESERVATION_DELAY_S and any(
            _created(each) == newest and "nodeName" not in each["spec"] for each in made
        )
        configure(_with_delay(queues_yaml, _OUTCOME.delay_s))
        yield
    finally:
        live.stop("yunikorn")
        delete_all(live, live.items("v1", "Pod") + [each for each in objects if each not in pods])


class _Outcome:
    """By application and role, the nodes that pending pods have got and those that victims had.

    Which of a role's pods has which node is chance. Placeholders do not count as victims, because
    they also go when they are replaced.
    """

    def __init__(self) -> None:
        self.delay_s = PREEMPTION_DELAY_S
        self.is_late = False
        self._last: object = None
        self._changed = 0.0

    def __call__(self, live: Live, objects: list[Json]) -> Json:
        if self.is_late:
            return {"error": "the machine was so slow that the newest pods could reserve at once"}
        pods = live.items("v1", "Pod")
        nodes = {each["metadata"]["name"]: each["spec"].get("nodeName", "") for each in pods}
        state = {each["metadata"]["uid"]: each["spec"].get("nodeName") for each in pods}
        if state != self._last:
            self._last, self._changed = state, time.time()
        if "guaranteed" in json.dumps(objects) and any(map(self._may_yet_preempt, pods)):
            return {"error": f"a pod had yet to make its attempt at {time.time()}"}
        outcome: Json = {"placed": defaultdict(list), "evicted": defaultdict(list)}
        for pod in (each for each in objects if each["kind"] == "Pod"):
            name, given = pod["metadata"]["name"], pod["spec"].get("nodeName", "")
            role = name.rpartition("-")[0]
            if name not in nodes and not role.endswith("-placeholder"):
                outcome["evicted"][role].append(given)
            elif nodes.get(name) and not given:
                outcome["placed"][role].append(nodes[name])
        return {
            field: {role: sorted(each) for role, each in roles.items()}
            for field, roles in outcome.items()
        }

    def _may_yet_preempt(self, pod: Json) -> bool:
        """Whether it is pending, and has had no attempt to preempt since the last change."""
        attempt = _created(pod) + self.delay_s
        while attempt < self._changed:
            attempt += ATTEMPT_INTERVAL_S
        return "nodeName" not in pod["spec"] and time.time() < attempt


_OUTCOME = _Outcome()
SNAPSHOTS = Snapshots(
    _decide, prepare=lambda live, programs: None, outcome=_OUTCOME, quiet_s=3, tied_fields=()
)
