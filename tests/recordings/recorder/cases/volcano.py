"""Small, contended clusters under Volcano: some groups run, and others wait.

Nodes differ in size and jobs in age, because Volcano breaks ties among either at random.
"""

from __future__ import annotations

import random
from dataclasses import dataclass

import yaml

from ..api import Json
from ..draws import GPU
from ..systems.volcano import API_VERSION, CONF, GROUP_KEY

PRIORITIES = {"low": 10, "mid": 100, "high": 1000}
# A configuration's actions, and how often.
ACTIONS = {
    "enqueue, allocate, backfill": 5,
    "allocate, backfill": 1,
    "allocate, backfill, preempt": 4,
    "enqueue, allocate, preempt, backfill": 3,
    "allocate, backfill, reclaim": 3,
    "enqueue, allocate, backfill, reclaim": 2,
    "enqueue, allocate, preempt, reclaim, backfill": 2,
    "allocate, reclaim, preempt, backfill": 2,
}
MOST_RUNNING_PODS = 9

# Cores, GiB and GPUs.
Size = tuple[int, int, int]


def resource_list(size: Size) -> Json:
    amounts = zip(("cpu", "memory", GPU), size, ("", "Gi", ""))
    return {name: f"{amount}{unit}" for name, amount, unit in amounts if amount}


def total_of(sizes: list[Size]) -> Size:
    cores, memory, gpus = (sum(size[index] for size in sizes) for index in range(3))
    return cores, memory, gpus


def _metadata(name: str, age: int) -> Json:
    return {"name": name, "namespace": "default", "creationTimestamp": _stamp(age)}


def _stamp(age: int) -> str:
    return f"2026-01-01T00:{age:02}:00Z"


@dataclass
class Pod:
    task: str
    size: Size
    node: str | None = None
    nominated: str | None = None
    labels: dict[str, str] | None = None

    def status(self) -> Json:
        if self.node:
            return {"status": {"phase": "Running"}}
        return {"status": {"nominatedNodeName": self.nominated}} if self.nominated else {}


class Case:
    def __init__(self, rng: random.Random, actions: dict[str, int]) -> None:
        self.rng = rng
        self.actions = rng.choices(list(actions), list(actions.values()))[0]
        self.preempts, self.reclaims = "preempt" in self.actions, "reclaim" in self.actions
        self.queue_plugin = rng.choice(["proportion", "capacity"])
        self.has_gpus = self.chance(0.3)
        self.nodes: dict[str, Size] = {
            f"n{index + 1}": (cores, cores * rng.choice([3, 4]), self.has_gpus * rng.choice([2, 4]))
            for index, cores in enumerate(rng.sample(range(5, 13), rng.choice([1, 2, 2, 3, 3])))
        }
        self.free = dict(self.nodes)
        self.running_pods = 0
        self.most_running_pods = MOST_RUNNING_PODS
        queues = rng.choice([2, 2, 3] if self.reclaims else [1, 1, 2])
        self.queues = ["default", "red", "white"][:queues]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def tiers(self) -> list[list[Json]]:
        first: list[Json] = [{"name": name} for name in ("priority", "gang", "conformance")]
        if self.chance(0.6):
            first[1]["enablePreemptable"] = False
        if self.reclaims and self.chance(0.5):
            first[1]["enableReclaimable"] = first[2]["enableReclaimable"] = False
        second: list[Json] = [{"name": "overcommit"}] if self.chance(0.6) else []
        if second and self.chance(0.4):
            second[0]["arguments"] = {"overcommit-factor": self.rng.choice([1.0, 1.5, 2.0])}
        if self.chance(0.8):
            second.append({"name": "drf", "enablePreemptable": self.chance(0.2)})
        scores = self.rng.choice([["nodeorder", "binpack"], ["nodeorder"], ["binpack"]])
        second += [{"name": name} for name in ("predicates", self.queue_plugin, *scores)]
        return [first + second] if self.chance(0.15) else [first, second]

    def config_map(self) -> Json:
        conf = {"actions": self.actions, "tiers": [{"plugins": each} for each in self.tiers()]}
        return {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": "volcano-scheduler-configmap", "namespace": "volcano-system"},
            "data": {CONF: yaml.safe_dump(conf, sort_keys=False, default_flow_style=None)},
        }

    def node(self, name: str) -> Json:
        room = {**resource_list(self.nodes[name]), "pods": "110"}
        status = {"allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]}
        return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": status}

    def part_of_cluster(self, least: float, most: float) -> Json:
        share = self.rng.uniform(least, most)
        cores, memory, gpus = (round(share * each) for each in total_of(list(self.nodes.values())))
        return resource_list((max(1, cores), memory * self.chance(0.6), gpus))

    def queue(self, name: str) -> Json:
        spec: Json = {"weight": self.rng.randint(1, 3), "reclaimable": self.chance(0.92)}
        if self.queue_plugin == "capacity" and self.chance(0.9):
            spec["deserved"] = self.part_of_cluster(0.2, 0.7)
        if self.chance(0.15):
            spec["capability"] = self.part_of_cluster(0.7, 0.9)
        if self.chance(0.15):
            spec["guarantee"] = {"resource": self.part_of_cluster(0.1, 0.2)}
        if self.chance(0.1):
            spec["priority"] = 1
        return {
            "apiVersion": API_VERSION,
            "kind": "Queue",
            "metadata": {"name": name, "creationTimestamp": _stamp(0)},
            "spec": spec,
            "status": {"state": "Open"},
        }

    def size(self) -> Size:
        cores = self.rng.choice([1, 2, 2, 3, 3, 4])
        return cores, cores * self.rng.choice([1, 2, 4]), int(self.has_gpus and self.chance(0.6))

    def bind(self, pod: Pod) -> bool:
        for name in self.rng.sample(list(self.free), len(self.free)):
            cores, memory, gpus = (free - asked for free, asked in zip(self.free[name], pod.size))
            if min(cores, memory, gpus) >= 0 and self.running_pods < self.most_running_pods:
                self.free[name], pod.node = (cores, memory, gpus), name
                self.running_pods += 1
                return True
        return False

    def running_job(self, age: int) -> list[Json]:
        size = self.size()
        wanted = [Pod("worker", size) for _ in range(self.rng.randint(2, 4))]
        pods = [pod for pod in wanted if self.bind(pod)]
        if not pods:
            return []
        spec = {
            "minMember": self.rng.choice([1, 1, len(pods)]),
            "queue": self.queues[0] if self.chance(0.75) else self.rng.choice(self.queues),
            "priorityClassName": self.rng.choice(["low", "low", "low", "mid", "mid", "high"]),
        }
        if self.chance(0.15):
            pods.append(Pod("worker", size))
        return self.job(age, spec, pods, "Running")

    def waiting_job(self, age: int) -> list[Json]:
        size = self.size()
        pods = [Pod("worker", size) for _ in range(self.rng.randint(1, 3))]
        if self.chance(0.4):
            other = (0, 0, 0) if self.chance(0.35) else self.size()
            pods.insert(self.rng.choice([0, len(pods)]), Pod("chief", other))
        elif self.chance(0.08):
            pods = [Pod("worker", (0, 0, 0)) for _ in pods]
        if self.preempts and self.chance(0.25):
            self.rng.choice(pods).nominated = self.rng.choice([*self.nodes, *self.nodes, "gone"])
        claims = self.reclaims and self.chance(0.5 if self.preempts else 0.85)
        shares = self.preempts and self.chance(0.7)
        queues = self.queues[1:] if claims else self.queues[:1] if shares else self.queues
        spec: Json = {
            "minMember": len(pods) if self.chance(0.55) else self.rng.randint(1, len(pods)),
            "queue": self.rng.choice(queues),
            "priorityClassName": self.rng.choice(["low", "mid", "mid", "high", "high"]),
        }
        if len({pod.task for pod in pods}) > 1 and self.chance(0.7):
            spec["minTaskMember"] = {"chief": 1, "worker": self.rng.randint(0, len(pods) - 1)}
        return self.job(age, spec, pods, "Inqueue" if self.chance(0.2) else "Pending")

    def job(self, age: int, spec: Json, pods: list[Pod], phase: str) -> list[Json]:
        name = chr(ord("a") + age)
        if self.chance(0.4 if self.preempts or self.reclaims else 0.8):
            counted = pods if self.chance(0.3) else pods[: spec["minMember"]]
            spec["minResources"] = resource_list(total_of([pod.size for pod in counted]))
        group = {"apiVersion": API_VERSION, "kind": "PodGroup", "metadata": _metadata(name, age)}
        objects: list[Json] = [{**group, "spec": spec, "status": {"phase": phase}}]
        for index, pod in enumerate(pods):
            annotations = {GROUP_KEY: name, "volcano.sh/task-spec": pod.task}
            limits = {"limits": resource_list((0, 0, pod.size[2]))} if pod.size[2] else {}
            resources = {"requests": resource_list(pod.size), **limits}
            metadata = _metadata(f"{name}-{pod.task}-{index}", age)
            if pod.labels:
                metadata["labels"] = pod.labels
            objects.append(
                {
                    "apiVersion": "v1",
                    "kind": "Pod",
                    "metadata": {**metadata, "annotations": annotations},
                    "spec": {
                        "schedulerName": "volcano",
                        "priorityClassName": spec["priorityClassName"],
                        "containers": [{"name": "c", "image": "c", "resources": resources}],
                        **({"nodeName": pod.node} if pod.node else {}),
                    },
                    **pod.status(),
                }
            )
        return objects


def priority_classes() -> list[Json]:
    return [
        {
            "apiVersion": "scheduling.k8s.io/v1",
            "kind": "PriorityClass",
            "metadata": {"name": name},
            "value": value,
        }
        for name, value in PRIORITIES.items()
    ]


def draw(rng: random.Random) -> list[Json]:
    case = Case(rng, ACTIONS)
    objects = priority_classes()
    objects += [*map(case.node, case.nodes), *map(case.queue, case.queues), case.config_map()]
    running = 3 if case.preempts or case.reclaims else rng.randint(0, 2)
    for age in range(running):
        objects += case.running_job(age)
    for age in range(running, running + rng.randint(2, 3) + (running < 2)):
        objects += case.waiting_job(age)
    return objects
