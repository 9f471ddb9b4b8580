"""Kueue's admission fair sharing: LocalQueues with weights and a history compete for quota."""

from __future__ import annotations

import random
from itertools import count

from ..api import Json
from ..draws import GPU
from ..systems.kueue import CONFIGURATION, kueue_object
from .kueue import _node, _workload, _workloads, stamp

FLAVOR = "reserved"
# No two are in a small ratio. Kueue would break a tie of usage by the time that has passed.
WEIGHTS = ("530m", "1", "1370m", "2110m", "3070m")
# The times are long, so that the seconds which a recording takes decay nothing.
RULES: tuple[Json, ...] = (
    {"usageHalfLifeTime": "168h", "usageSamplingInterval": "168h"},
    {"usageHalfLifeTime": "1000h", "usageSamplingInterval": "200h"},
    {
        "usageHalfLifeTime": "500h",
        "usageSamplingInterval": "300h",
        "resourceWeights": {"cpu": 0.1, GPU: 7},
    },
)


def _cluster_queue(rng: random.Random, name: str, resources: list[str]) -> Json:
    size = rng.choice((4, 6, 8))
    quotas = [
        {"name": each, "nominalQuota": size * (2 if each == "cpu" else 1)} for each in resources
    ]
    mode = "UsageBased" if rng.random() < 0.9 else "No"
    spec = {
        "cohortName": "all",
        "namespaceSelector": {},
        "admissionScope": {"admissionMode": f"{mode}AdmissionFairSharing"},
        "queueingStrategy": "StrictFIFO" if rng.random() < 0.25 else "BestEffortFIFO",
        "preemption": {
            "withinClusterQueue": rng.choice(("Never", "LowerPriority")),
            "reclaimWithinCohort": rng.choice(("Never", "Any")),
        },
        "resourceGroups": [
            {"coveredResources": resources, "flavors": [{"name": FLAVOR, "resources": quotas}]}
        ],
    }
    return kueue_object("ClusterQueue", name, spec=spec)


def _local_queues(rng: random.Random, cluster_queue: str, resources: list[str]) -> list[Json]:
    queues = []
    for number, weight in enumerate(rng.sample(WEIGHTS, rng.randint(2, 4))):
        fairness: Json = {"fairSharing": {"weight": "0" if rng.random() < 0.06 else weight}}
        spec: Json = {"clusterQueue": cluster_queue, **({} if weight == "1" else fairness)}
        queue = kueue_object("LocalQueue", f"{cluster_queue}{number}", spec=spec)
        queue["metadata"]["namespace"] = "default"
        if rng.random() < 0.75:
            consumed = {each: f"{rng.randint(1, 2500)}m" for each in resources}
            history = {"consumedResources": consumed, "lastUpdate": stamp(0)}
            queue["status"] = {
                "fairSharing": {"weightedShare": 0, "admissionFairSharingStatus": history}
            }
        queues.append(queue)
    return queues


def draw(rng: random.Random) -> list[Json]:
    resources = ["cpu", GPU][: rng.randint(1, 2)]
    configuration = {**CONFIGURATION, "admissionFairSharing": rng.choice(RULES)}
    flavor = kueue_object("ResourceFlavor", FLAVOR, spec={"nodeLabels": {"flavor": FLAVOR}})
    names = ("a", "b")[: rng.choice((1, 1, 2))]
    queues = [_cluster_queue(rng, name, resources) for name in names]
    local = {name: _local_queues(rng, name, resources) for name in names}
    held = [each for each in _workloads(rng, queues, resources) if "status" in each]
    for each in held:
        each["metadata"]["creationTimestamp"] = stamp(0)
    waiting = [_workload(rng, f"new-{n}", rng.choice(names), resources, age=0) for n in range(8)]
    # Kueue orders Workloads of one age at random, so only those of other priorities share an age.
    ages = {each["spec"]["priority"]: count(1) for each in waiting}
    for each in waiting:
        each["metadata"]["creationTimestamp"] = stamp(next(ages[each["spec"]["priority"]]))
    for each in held + waiting:
        each["spec"]["queueName"] = rng.choice(local[each["spec"]["queueName"]])["metadata"]["name"]
    local_queues = [each for name in names for each in local[name]]
    return [configuration, _node(FLAVOR), flavor, *queues, *local_queues, *held, *waiting]
