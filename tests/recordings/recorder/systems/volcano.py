"""Volcano's scheduler and controllers. No webhook runs, so the manifests state its defaults."""

import json
import re
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import yaml

from .. import spark
from ..api import ApiError, Json, wait_until
from ..draws import GPU, TEAMS, Draw, Finish, Setup, pod_template
from ..live import Live, key_of
from ..snapshot import Snapshots, delete_all, pod_outcome

CONF = "volcano-scheduler.conf"
CONTROLLER_CONF = "volcano-controller.conf"
TOPOLOGY_API = "topology.volcano.sh/v1alpha1"
API_VERSION = "scheduling.volcano.sh/v1beta1"
SCHEDULING = f"/apis/{API_VERSION}"
GROUP_KEY = "scheduling.k8s.io/group-name"
SCHEDULER = "volcano-scheduler"
# In a snapshot, whose period is half a second.
LONGEST_CYCLE_S = 1.2
JOBS = "/apis/batch.volcano.sh/v1alpha1/namespaces/default/jobs"
# The second tier of plugins in the Helm chart, and in the user guide of the capacity plugin.
CHART = ("overcommit", "drf", "predicates", "proportion", "nodeorder", "binpack")
CAPACITY = ("drf", "predicates", "capacity", "nodeorder", "binpack")
DESERVED_GPUS = dict(zip(TEAMS, (24, 24, 16), strict=True))


def config_map(actions: str, second_tier: tuple[str, ...] = CHART) -> Json:
    tiers = ("priority", "gang", "conformance"), second_tier
    settings: Json = {"gang": {"enablePreemptable": False}, "drf": {"enablePreemptable": False}}
    plugins = [
        {"plugins": [{"name": name, **settings.get(name, {})} for name in tier]} for tier in tiers
    ]
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "volcano-scheduler-configmap"},
        "data": {CONF: yaml.safe_dump({"actions": actions, "tiers": plugins}, sort_keys=False)},
    }


def queue(name: str) -> Json:
    # GPUs alone. Queues that are over their share of one resource and under that of another
    # evict each other in turn.
    spec = {"weight": 1, "reclaimable": True, "deserved": {GPU: str(DESERVED_GPUS[name])}}
    return {
        "apiVersion": API_VERSION,
        "kind": "Queue",
        "metadata": {"name": name},
        "spec": spec,
    }


def job(draw: Draw, queue_name: str = "default") -> Json:
    task = {"name": "worker", "replicas": draw.pods, "minAvailable": draw.pods, "maxRetry": 3}
    return {
        "apiVersion": "batch.volcano.sh/v1alpha1",
        "kind": "Job",
        "metadata": {"name": draw.name, "namespace": "default"},
        "spec": {
            "schedulerName": "volcano",
            "queue": queue_name,
            "priorityClassName": draw.priority,
            "minAvailable": draw.pods,
            "maxRetry": 1000,
            "policies": [{"event": "PodEvicted", "action": "RestartJob"}],
            "tasks": [{**task, "template": pod_template(draw)}],
        },
    }


def was_evicted(pod: Json) -> bool:
    return any(each["type"] == "DisruptionTarget" for each in pod["status"].get("conditions", []))


def wake_jobs_without_group(live: Live) -> None:
    """A restart deletes a job's PodGroup. A controller with a stale cache makes no other.

    It looks again when the job's spec changes.
    """
    grouped: set[str] = set()

    def wake(name: str) -> None:
        if name in grouped:
            return
        with suppress(OSError, ApiError):
            stored = live.call("GET", f"{JOBS}/{name}")
            if name not in grouped and stored["status"]["state"]["phase"] != "Completed":
                live.call(
                    "PATCH",
                    f"{JOBS}/{name}",
                    {"spec": {"maxRetry": stored["spec"]["maxRetry"] + 1}},
                )
                wake_later(name)

    def wake_later(name: str) -> None:
        timer = threading.Timer(5, wake, [name])
        timer.daemon = True
        timer.start()

    def on_group(change: str, group: Json) -> None:
        name = group["metadata"]["ownerReferences"][0]["name"]
        if change == "DELETED":
            grouped.discard(name)
            wake_later(name)
        else:
            grouped.add(name)

    live.watch(f"{SCHEDULING}/podgroups", on_group)


def install_crds(live: Live, programs: Path) -> None:
    live.install_crds(sorted((programs / "volcano-crds").glob("*.yaml")))


def client_flags(live: Live) -> list[str]:
    limits = ["--kube-api-qps=2000", "--kube-api-burst=2000"]
    return [f"--kubeconfig={live.kubeconfig}", "--leader-elect=false", *limits]


def start_scheduler(live: Live, objects: list[Json], programs: Path, *flags: str) -> None:
    # The scheduler reloads whenever anything in its configuration's folder is written.
    file = live.directory / "volcano" / CONF
    file.parent.mkdir(exist_ok=True)
    file.write_text(next(each["data"][CONF] for each in objects if each["kind"] == "ConfigMap"))
    program = ["env", f"DEBUG_SOCKET_DIR={live.directory}", str(programs / SCHEDULER)]
    own = [f"--scheduler-conf={file}", "--cache-dumper=false", "-v=3"]
    live.spawn(SCHEDULER, [*program, *own, *client_flags(live), *flags])


def start_programs(live: Live, objects: list[Json], programs: Path) -> None:
    install_crds(live, programs)
    live.create_all(objects)
    controllers = [
        str(programs / "volcano-controller-manager"),
        "--controllers=job-controller,queue-controller",
    ]
    live.spawn("volcano-controllers", [*controllers, *client_flags(live)])
    start_scheduler(live, objects, programs)

    def queues_are_open() -> bool:
        queues = live.call("GET", f"{SCHEDULING}/queues")["items"]
        states = {each["metadata"]["name"]: each.get("status", {}).get("state") for each in queues}
        return "default" in states and set(states.values()) == {"Open"}

    time.sleep(5)
    wait_until(queues_are_open, "Volcano's queues", seconds=120)
    time.sleep(8)


def start(live: Live, objects: list[Json], programs: Path) -> None:
    start_programs(live, objects, programs)
    wake_jobs_without_group(live)


def under_volcano(autoscaled: Setup) -> Setup:
    """Turns an autoscaler's setup into one with Volcano's gangs."""

    def start_both(live: Live, objects: list[Json], programs: Path) -> Finish | None:
        start(live, [conf], programs)
        return autoscaled.start(live, [each for each in objects if each != conf], programs)

    # With enqueue, a job that does not fit would get no pods for the autoscaler to see.
    conf = config_map("allocate, backfill")
    return replace(
        autoscaled,
        start=start_both,
        start_as=None,
        manifest=job,
        objects=(*autoscaled.objects, conf),
        gangs=True,
        is_loss=was_evicted,
    )


def spark_group(application: Json) -> Json:
    minimum = application["spec"]["batchSchedulerOptions"]["resources"]
    return {
        "apiVersion": API_VERSION,
        "kind": "PodGroup",
        "metadata": {"name": application["metadata"]["name"]},
        "spec": {"minMember": 1, "minResources": minimum},
    }


def start_with_spark(live: Live, objects: list[Json], programs: Path) -> None:
    live.create(spark.CRD)
    start_programs(live, objects, programs)
    spark.SparkOperator(live, spark_group, GROUP_KEY).start()


SETUPS = {
    "volcano": Setup(start, job, (config_map("enqueue, allocate, backfill"),), gangs=True),
    # With enqueue, a job that does not fit gets no pods, so hardly any job would preempt.
    "volcano-preempt": Setup(
        start,
        job,
        (config_map("allocate, backfill, preempt"),),
        gangs=True,
        is_loss=was_evicted,
        priorities=True,
    ),
    "volcano-reclaim": Setup(
        start,
        lambda draw: job(draw, draw.team),
        (config_map("enqueue, allocate, backfill, reclaim", CAPACITY), *map(queue, TEAMS)),
        gangs=True,
        is_loss=was_evicted,
        teams=True,
    ),
    "volcano-spark": Setup(
        start_with_spark,
        lambda draw: spark.application(draw, "volcano"),
        (config_map("enqueue, allocate, backfill"),),
        reshape=spark.as_spark,
        job_type=spark.SparkJob,
    ),
}


def group_of(pod: Json) -> str:
    return f"{pod['metadata']['namespace']}/{pod['metadata'].get('annotations', {}).get(GROUP_KEY)}"


def create_by_age(live: Live, objects: list[Json], evicts: bool) -> None:
    """Creates objects of one kind, and waits for a later second only where Volcano could tell.

    It orders queues and groups of one second by name. It orders pods of one second at random,
    and compares those of two groups only as victims.
    """

    def stamp(each: Json) -> str:
        return str(each["metadata"].get("creationTimestamp", ""))

    def are_compared(older: Json, newer: Json) -> bool:
        if newer["kind"] != "Pod":
            return key_of(older) > key_of(newer)
        are_bound = "nodeName" in older["spec"] and "nodeName" in newer["spec"]
        return (evicts and are_bound) or group_of(older) == group_of(newer)

    this_second: list[Json] = []
    for each in sorted(objects, key=lambda each: (stamp(each), key_of(each))):
        if any(stamp(old) < stamp(each) and are_compared(old, each) for old in this_second):
            time.sleep(1.02 - time.time() % 1)
            this_second = []
        this_second.append(each)
        if each["kind"] == "PodGroup":  # Its status is no subresource.
            live.call("POST", live.path(each).rpartition("/")[0], each)
        else:
            live.create(each)


def discover_hypernodes(live: Live, config: Json, programs: Path) -> None:
    """Runs the controller until the HyperNodes that it makes of the nodes' labels have settled."""
    with suppress(ApiError):  # It exists already.
        live.call("POST", "/api/v1/namespaces", {"metadata": {"name": "volcano-system"}})
    live.create(config)
    program = [str(programs / "volcano-controller-manager"), "--controllers=hyperNode-controller"]
    live.spawn("volcano-controllers", [*program, *client_flags(live)])
    counts = [0]

    def has_settled() -> bool:
        time.sleep(1)
        counts.append(len(live.items(TOPOLOGY_API, "HyperNode")))
        return counts[-1] == counts[-2] > 0

    wait_until(has_settled, "the discovery of HyperNodes", 120)
    live.stop("volcano-controllers")
    delete_all(live, [config])


@contextmanager
def decide(live: Live, objects: list[Json], programs: Path) -> Iterator[None]:
    """The scheduler runs alone, and starts once every object exists."""
    given = [each for each in objects if each["kind"] != "ConfigMap"]
    conf = next(each["data"][CONF] for each in objects if each["kind"] == "ConfigMap")
    evicts = bool({"preempt", "reclaim"} & set(re.split(r"\W+", yaml.safe_load(conf)["actions"])))
    for namespace in {each["metadata"].get("namespace", "default") for each in given}:
        with suppress(ApiError):  # It exists already.
            live.call("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
    for kind in ("PriorityClass", "Node", "HyperNode", "Queue", "PodGroup", "Pod"):
        create_by_age(live, [each for each in given if each["kind"] == kind], evicts)
    for each in objects:
        if CONTROLLER_CONF in each.get("data", {}):
            discover_hypernodes(live, each, programs)
    # With one worker, the scheduler lists the nodes in the order of their names.
    flags = ["--schedule-period=0.5s", "--node-worker-threads=1", "--vmodule=scheduler_helper=5"]
    start_scheduler(live, objects, programs, *flags)
    try:
        wait_until(lambda: "Close Session" in live.log(SCHEDULER), "Volcano's first cycle", 120)
        yield
    finally:
        live.stop(SCHEDULER)
        made = [*live.items(API_VERSION, "Queue"), *live.items(TOPOLOGY_API, "HyperNode")]
        delete_all(live, [*reversed(given), *made])


def has_tied_top(scores: Iterable[float]) -> bool:
    rounded = [round(each, 6) for each in scores]
    return rounded.count(max(rounded, default=0)) > 1


def untied_placements(log: str, placements: Json) -> Json:
    """Leaves out the pods that were placed once the best nodes for some pod had been tied."""
    steps = re.findall(r"for task<\S+> is: map\[(.*)\]|Binding Task <(\S+)>", log)
    has_tied = False
    untied = dict(placements)
    for listed, placed in steps:
        has_tied |= has_tied_top(float(each.rpartition(":")[2]) for each in listed.split())
        if has_tied:
            untied.pop(placed, None)
    return untied


def hypernodes_have_tied(log: str) -> bool:
    """Whether Volcano drew lots among HyperNodes, which can decide whether a later job fits."""
    for listed in re.findall(r'hyperNode score map for subJob".* scoreMap=(\{.*\})', log):
        if has_tied_top(json.loads(listed).values()):
            return True
    for search in log.split("Try to allocate resource for job contains hard topology")[1:]:
        tries, is_found, _ = search.partition("Allocate job to hyperNode success")
        scores = [
            re.findall(r'Allocate subJob to hyperNode success".* score=(\S+)', each)
            for each in tries.split("Try to allocate resource for job in hyperNode")
        ]
        if is_found and has_tied_top(sum(map(float, each)) for each in scores if each):
            return True
    return False


def seconds_since_cycle(log: str) -> float:
    closed = re.findall(r" (\d\d):(\d\d):([\d.]+) .*Close Session", log)[-1]
    now = datetime.now()
    hours, minutes, seconds = map(float, closed)
    since = (now.hour - hours) * 3600 + (now.minute - minutes) * 60 + now.second - seconds
    return (since + now.microsecond / 1e6) % 86400


def outcome(live: Live, objects: list[Json]) -> Json:
    """`bound` counts a group's pods that exist and have a node, whenever they got it."""
    # A scheduler that is short of CPU is not quiet, so its outcome keeps changing.
    if (stalled_s := seconds_since_cycle(live.log(SCHEDULER))) > LONGEST_CYCLE_S:
        return {"error": f"no cycle for {stalled_s} s"}
    if hypernodes_have_tied(live.log(SCHEDULER)):
        return {"error": "HyperNodes tied"}
    pods = pod_outcome(live, objects)
    given = {key_of(each): each for each in objects if each["kind"] == "Pod"}
    had_node = {key for key, each in given.items() if "nodeName" in each["spec"]}
    on_nodes = (had_node | pods["placements"].keys()) - set(pods["evicted"])
    bound = Counter(group_of(given[key]) for key in on_nodes)
    evicted = Counter(group_of(given[key]) for key in pods["evicted"])
    return {
        "podGroups": {
            key_of(each): {
                "phase": each["status"]["phase"],
                "bound": bound[key_of(each)],
                "evicted": evicted[key_of(each)],
            }
            for each in live.items(API_VERSION, "PodGroup")
        },
        "placements": untied_placements(live.log(SCHEDULER), pods["placements"]),
    }


SNAPSHOTS = Snapshots(decide, install_crds, outcome, quiet_s=2.2)
