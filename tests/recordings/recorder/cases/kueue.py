"""Cohorts of ClusterQueues, with Workloads that hold most of the quota and others that wait.

Each flavor has one node, which is named after it and never fills. So a pod's node shows its flavor.
"""

from __future__ import annotations

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

from ..api import Json
from ..draws import GPU
from ..systems.kueue import CONFIGURATION, kueue_object

FLAVORS = ("reserved", "on-demand", "spot")
STRATEGIES = ("LessThanOrEqualToFinalShare", "LessThanInitialShare")
PRIORITIES = (0, 0, 0, 10, 10, 100)


def stamp(second: int) -> str:
    moment = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=second)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def _node(flavor: str) -> Json:
    room = {"cpu": "1000", GPU: "1000", "pods": "1000"}
    meta = {"name": flavor, "labels": {"flavor": flavor}}
    return {"apiVersion": "v1", "kind": "Node", "metadata": meta, "status": {"allocatable": room}}


def _groups(rng: random.Random, flavors: list[str], resources: list[str]) -> Json:
    def quota(resource: str) -> Json:
        nominal = rng.choice((0, 2, 4, 4, 6, 8)) * (2 if resource == "cpu" else 1)
        limits = {"borrowingLimit": rng.randint(0, 6), "lendingLimit": rng.randint(0, nominal)}
        drawn = {key: limit for key, limit in limits.items() if rng.random() < 0.12}
        return {"name": resource, "nominalQuota": nominal, **drawn}

    quotas = [{"name": each, "resources": [quota(name) for name in resources]} for each in flavors]
    return {"resourceGroups": [{"coveredResources": resources, "flavors": quotas}]}


def policies(rng: random.Random, is_fair: bool) -> Json:
    preemption: Json = {
        "withinClusterQueue": rng.choice(("Never", "LowerPriority", "LowerOrNewerEqualPriority")),
        "reclaimWithinCohort": rng.choice(("Never", "LowerPriority", "Any", "Any")),
    }
    if not is_fair and preemption["reclaimWithinCohort"] != "Never" and rng.random() < 0.3:
        threshold = {"maxPriorityThreshold": 0} if rng.random() < 0.5 else {}
        preemption["borrowWithinCohort"] = {"policy": "LowerPriority", **threshold}
    drawn: Json = {"preemption": preemption}
    if rng.random() < 0.25:
        drawn["queueingStrategy"] = "StrictFIFO"
    if rng.random() < 0.4:
        steps = ("whenCanBorrow", "whenCanPreempt")
        choices = ("MayStopSearch", "TryNextFlavor")
        drawn["flavorFungibility"] = {step: rng.choice(choices) for step in steps}
    if is_fair and rng.random() < 0.5:
        drawn["fairSharing"] = {"weight": rng.choice(("500m", "2", "3"))}
    return drawn


def _workload(rng: random.Random, name: str, queue: str, resources: list[str], age: int) -> Json:
    def pod_set(set_name: str) -> Json:
        asked = {each: rng.randint(1, 4 if each == "cpu" else 2) for each in resources}
        container = {"name": "main", "resources": {"requests": asked, "limits": asked}}
        template = {"spec": {"containers": [container]}}
        return {"name": set_name, "count": rng.choice((1, 1, 1, 2, 3)), "template": template}

    sets = [pod_set(each) for each in ("main", "other")[: rng.choice((1, 1, 1, 2))]]
    spec = {"queueName": queue, "priority": rng.choice(PRIORITIES), "podSets": sets}
    workload = kueue_object("Workload", name, spec=spec)
    workload["metadata"] |= {"namespace": "default", "creationTimestamp": stamp(age)}
    return workload


def _usage(pod_set: Json) -> Counter[str]:
    requests = pod_set["template"]["spec"]["containers"][0]["resources"]["requests"]
    return Counter({name: amount * pod_set["count"] for name, amount in requests.items()})


def admit(workload: Json, flavor: str, second: int) -> None:
    assignments = [
        {
            "name": each["name"],
            "count": each["count"],
            "flavors": dict.fromkeys(_usage(each), flavor),
            "resourceUsage": _usage(each),
        }
        for each in workload["spec"]["podSets"]
    ]
    common = {"status": "True", "message": "", "lastTransitionTime": stamp(second)}
    workload["status"] = {
        "admission": {
            "clusterQueue": workload["spec"]["queueName"],
            "podSetAssignments": assignments,
        },
        "conditions": [
            {"type": each, "reason": each, **common}
            for each in ("QuotaReserved", "Admitted", "PodsReady")
        ],
    }


def _workloads(rng: random.Random, queues: list[Json], resources: list[str]) -> list[Json]:
    """Admitted Workloads stay within the sum of all quotas, but may exceed a queue's limits."""
    left: Counter[tuple[str, str]] = Counter()
    flavors_of: dict[str, list[str]] = {}
    for queue in queues:
        for flavor in queue["spec"]["resourceGroups"][0]["flavors"]:
            flavors_of.setdefault(queue["metadata"]["name"], []).append(flavor["name"])
            for each in flavor["resources"]:
                left[flavor["name"], each["name"]] += each["nominalQuota"]
    names = list(flavors_of)
    greed = [rng.random() ** 2 for _ in names]
    workloads = []
    for second in rng.sample(range(100, 200), rng.choice((0, 6, 12, 16, 20))):
        queue_name = rng.choices(names, greed)[0]
        flavor_name = rng.choice(flavors_of[queue_name])
        workload = _workload(rng, f"held-{second}", queue_name, resources, rng.choice((0, 0, 9)))
        usage: Counter[str] = sum(map(_usage, workload["spec"]["podSets"]), Counter())
        if all(amount <= left[flavor_name, name] for name, amount in usage.items()):
            left.subtract({(flavor_name, name): amount for name, amount in usage.items()})
            admit(workload, flavor_name, second)
            workloads.append(workload)
    # Kueue orders Workloads of one age at random, so only those of other priorities share an age.
    taken: Counter[int] = Counter()
    for number in range(rng.randint(3, 7)):
        workload = _workload(rng, f"new-{number}", rng.choice(names), resources, age=0)
        taken[workload["spec"]["priority"]] += 1
        workload["metadata"]["creationTimestamp"] = stamp(taken[workload["spec"]["priority"]])
        workloads.append(workload)
    return workloads


def draw(rng: random.Random) -> list[Json]:
    is_fair = rng.random() < 0.4
    flavors = list(FLAVORS[: rng.choice((1, 1, 2, 3))])
    resources = ["cpu", GPU][: rng.randint(1, 2)]
    strategies = list(rng.choice((STRATEGIES, STRATEGIES, STRATEGIES[:1], STRATEGIES[1:])))
    fairness = {"fairSharing": {"preemptionStrategies": strategies}} if is_fair else {}
    objects = [{**CONFIGURATION, **fairness}, *map(_node, flavors)]
    objects += [
        kueue_object("ResourceFlavor", each, spec={"nodeLabels": {"flavor": each}})
        for each in flavors
    ]
    cohorts = ["all"]
    if rng.random() < 0.35:
        cohorts += ["left", "right"]
        objects.append(kueue_object("Cohort", "all", spec={}))
        for name in cohorts[1:]:
            own = _groups(rng, flavors, resources) if rng.random() < 0.3 else {}
            objects.append(kueue_object("Cohort", name, spec={"parentName": "all", **own}))
    queues = []
    for name in ("a", "b", "c", "d")[: rng.randint(2, 4)]:
        spec = {
            "cohortName": rng.choice(cohorts),
            "namespaceSelector": {},
            **policies(rng, is_fair),
        }
        queues.append(
            kueue_object("ClusterQueue", name, spec=spec | _groups(rng, flavors, resources))
        )
        local = kueue_object("LocalQueue", name, spec={"clusterQueue": name})
        local["metadata"]["namespace"] = "default"
        objects += [queues[-1], local]
    return objects + _workloads(rng, queues, resources)
