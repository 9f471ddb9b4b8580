"""Volcano's scheduler and controllers. No webhook runs, so the manifests state its defaults."""

import threading
import time
from contextlib import suppress
from pathlib import Path

import yaml

from ..api import ApiError, Json, wait_until
from ..draws import GPU, TEAMS, Draw, Setup, pod_template
from ..live import Live

CONF = "volcano-scheduler.conf"
SCHEDULING = "/apis/scheduling.volcano.sh/v1beta1"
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
        "apiVersion": "scheduling.volcano.sh/v1beta1",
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


def start(live: Live, objects: list[Json], programs: Path) -> None:
    live.install_crds(sorted((programs / "volcano-crds").glob("*.yaml")))
    live.create_all(objects)
    # The scheduler reloads whenever anything in its configuration's folder is written.
    folder = live.directory / "volcano"
    folder.mkdir()
    (folder / CONF).write_text(
        next(each["data"][CONF] for each in objects if each["kind"] == "ConfigMap")
    )
    flags = [
        f"--kubeconfig={live.kubeconfig}",
        "--leader-elect=false",
        "--kube-api-qps=2000",
        "--kube-api-burst=2000",
    ]
    controllers = [
        str(programs / "volcano-controller-manager"),
        "--controllers=job-controller,queue-controller",
    ]
    live.spawn("volcano-controllers", [*controllers, *flags])
    scheduler = [
        str(programs / "volcano-scheduler"),
        f"--scheduler-conf={folder / CONF}",
        "--cache-dumper=false",
    ]
    live.spawn(
        "volcano-scheduler",
        ["env", f"DEBUG_SOCKET_DIR={live.directory}", *scheduler, *flags, "-v=3"],
    )

    def queues_are_open() -> bool:
        queues = live.call("GET", f"{SCHEDULING}/queues")["items"]
        states = {each["metadata"]["name"]: each.get("status", {}).get("state") for each in queues}
        return "default" in states and set(states.values()) == {"Open"}

    time.sleep(5)
    wait_until(queues_are_open, "Volcano's queues", seconds=120)
    wake_jobs_without_group(live)
    time.sleep(8)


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
}
