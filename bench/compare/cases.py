"""The loads that are timed. All are the scenarios of bench/scenarios, or made from day-kube."""

from __future__ import annotations

import copy
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from control_plane import Json

SCENARIOS = Path(__file__).parent.parent / "scenarios"
SCHEDULERS = ["kube", "volcano", "fifo", "kueue", "yunikorn", "coscheduling", "kube-gang"]
ZONE = "topology.kubernetes.io/zone"
RACK = "example.com/rack"

# A scenario, and the Kubernetes objects that go with it.
Documents = list[Json]


@dataclass(frozen=True)
class Case:
    name: str
    # The multiple of the real scheduler's rate that it should reach, if there is one.
    target: int | None
    documents: Callable[[], Documents]


def stored(name: str = "day-kube", **changes: object) -> Json:
    scenario: Json = yaml.safe_load((SCENARIOS / f"{name}.yaml").read_text())
    return scenario | changes


def role_of(workload: Json) -> Json:
    role: Json = workload["gang"]["roles"][0]
    return role


def scale_rate(workload: Json, factor: float) -> None:
    per_hour = float(workload["arrivals"]["poisson"].removesuffix("/h"))
    workload["arrivals"]["poisson"] = f"{per_hour * factor:.6f}/h"


def scaled(size: float = 1, hours: float = 24) -> Documents:
    """`size` times the nodes and the load."""
    day = stored(horizon=f"{hours * 60:.0f}m")
    for pool in day["nodePools"]:
        pool["count"] = round(pool["count"] * size)
    for workload in day["workloads"]:
        scale_rate(workload, size)
    return [day]


def under(scheduler: str) -> Callable[[], Documents]:
    return lambda: [stored(scheduler=scheduler)]


def spark_in_the_cloud() -> Documents:
    """The gangs on spot become Spark jobs, and Cluster Autoscaler sizes their pool."""
    day = stored(autoscaler="cluster-autoscaler", overlays=[])
    spot = day["nodePools"][1]
    spot |= {"min": 0, "max": spot.pop("count")}
    spot["spot"]["batches"] = {"every": {"exponential": "4h"}, "share": "5%", "lasting": "10m"}
    for workload in day["workloads"]:
        role = role_of(workload)
        if role.get("nodeSelector") != {"pool": "spot"}:
            continue
        del workload["gang"]
        workload["spark"] = {"conf": {
            "spark.executor.instances": role["replicas"],
            "spark.executor.cores": role["requests"]["cpu"],
            "spark.executor.memory": role["requests"]["memory"].replace("Gi", "g"),
            "spark.kubernetes.driver.node.selector.pool": "base"}}
        day["overlays"].append({"match": {"workload": workload["name"], "role": "executor"},
                                "nodeSelector": role["nodeSelector"],
                                "tolerations": role["tolerations"]})
    return [day]


def volcano_that_evicts() -> Json:
    tiers = [["priority", "gang", "conformance"],
             ["overcommit", "drf", "predicates", "proportion", "nodeorder", "binpack"]]
    conf = {"actions": "enqueue, allocate, preempt, reclaim, backfill",
            "tiers": [{"plugins": [{"name": name} for name in tier]} for tier in tiers]}
    return {"apiVersion": "v1", "kind": "ConfigMap",
            "metadata": {"name": "volcano-scheduler-configmap"},
            "data": {"volcano-scheduler.conf": json.dumps(conf)}}


def with_preemption(name: str, scheduler: str) -> Callable[[], Documents]:
    """Every third workload outranks the rest."""
    def documents() -> Documents:
        day = stored(name, scheduler=scheduler)
        for workload in day["workloads"][::3]:
            workload["priorityClassName"] = "urgent"
        urgent = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass",
                  "metadata": {"name": "urgent"}, "value": 1000}
        return [day, urgent, *([volcano_that_evicts()] if scheduler == "volcano" else [])]
    return documents


def in_zones(pools: list[Json]) -> Iterator[Json]:
    for pool in pools:
        for zone in "abcd":
            yield pool | {"name": f"{pool['name']}-{zone}", "count": pool["count"] // 4,
                          "labels": pool.get("labels", {}) | {ZONE: zone}}


def with_neighbours(when_unsatisfiable: str, hours: int = 24) -> Callable[[], Documents]:
    """Six workloads, with a fifth of the pods, spread over zones and keep one pod to a node."""
    def documents() -> Documents:
        day = stored(overlays=[], horizon=f"{hours}h")
        day["nodePools"] = list(in_zones(day["nodePools"]))
        for workload in (day["workloads"][each] for each in (1, 5, 6, 8, 9, 10)):
            own = {"labelSelector": {"matchLabels": {"app": workload["name"]}}}
            day["overlays"].append({
                "match": {"workload": workload["name"]},
                "labels": {"app": workload["name"]},
                "topologySpreadConstraints": [own | {
                    "topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": when_unsatisfiable}],
                "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [
                    own | {"topologyKey": "kubernetes.io/hostname"}]}}})
        return [day]
    return documents


def in_required_racks() -> Documents:
    """Racks of 20 nodes, under Kueue. Every gang requires one, and quota is never the limit."""
    day = stored(scheduler="kueue")
    for pool in day["nodePools"]:
        pool["topology"] = [{"label": RACK, "nodes": 20}]
        pool["labels"] = pool.get("labels", {}) | {"fabric": "racked"}
    for workload in day["workloads"]:
        role_of(workload)["annotations"] = {"kueue.x-k8s.io/podset-required-topology": RACK}
    quotas = {"cpu": "1M", "memory": "10Pi", "nvidia.com/gpu": "1M"}
    flavor = {"name": "racked",
              "resources": [{"name": key, "nominalQuota": each} for key, each in quotas.items()]}
    specs: dict[str, Json] = {
        "Topology": {"levels": [{"nodeLabel": RACK}, {"nodeLabel": "kubernetes.io/hostname"}]},
        "ResourceFlavor": {"nodeLabels": {"fabric": "racked"}, "topologyName": "racked"},
        "ClusterQueue": {"namespaceSelector": {}, "resourceGroups": [
            {"coveredResources": list(quotas), "flavors": [flavor]}]}}
    return [day, *({"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": kind,
                    "metadata": {"name": "racked"}, "spec": spec} for kind, spec in specs.items())]


def with_shapes(shapes: int) -> Documents:
    """Each workload is split into several, whose memory differs by a few MiB."""
    day = stored()
    originals, day["workloads"] = day["workloads"], []
    for index, original in enumerate(originals):
        parts = len(range(index, shapes, len(originals)))
        for part in range(parts):
            workload = copy.deepcopy(original) | {"name": f"{original['name']}-{part}"}
            scale_rate(workload, 1 / parts)
            requests = role_of(workload)["requests"]
            mebibytes = int(requests["memory"].removesuffix("Gi")) * 1024
            requests["memory"] = f"{mebibytes - part - index * 7}Mi"
            day["workloads"].append(workload)
    return [day]


RATES = [
    Case("day-kube", 3000, lambda: [stored()]),
    Case("day-volcano", 3000, lambda: [stored("day-volcano")]),
    Case("backlog-volcano", 2000, lambda: [stored("backlog-volcano")]),
    Case("Spark, a spot market and an autoscaler", 1000, spark_in_the_cloud),
    *(Case(f"Under {each}", 1000, under(each)) for each in SCHEDULERS[2:]),
    Case("Under kueue, with a required rack on every gang", 1000, in_required_racks),
    Case("Preemption on, kube", 1000, with_preemption("day-kube", "kube")),
    Case("Preemption on, Volcano", 1000, with_preemption("day-kube", "volcano")),
    Case("Preemption under the backlog, kube", None, with_preemption("backlog-volcano", "kube")),
    Case("Zone spread and host anti-affinity", 500, with_neighbours("DoNotSchedule")),
    Case("Two hours of that, with a soft spread", None, with_neighbours("ScheduleAnyway", 2)),
    Case("5,000 pod shapes", 500, lambda: with_shapes(5000)),
]
