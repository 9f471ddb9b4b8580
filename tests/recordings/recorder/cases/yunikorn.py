"""Clusters for YuniKorn: a tree of queues, applications that run, and applications that wait.

A pod is named APPLICATION-ROLE-NUMBER, and the pods of one role are alike. YuniKorn leaves some
orders to chance, so applications that share a queue or a node are created in different seconds.
"""

from __future__ import annotations

import json
import random
from collections import Counter
from dataclasses import dataclass, field

from ..api import Json
from ..draws import GPU
from ..systems.yunikorn import PREEMPTION_DELAY_S, PREFIX, config_map

SECONDS = 4
PRIORITIES = {"low": 10, "mid": 100, "high": 1000}
# YuniKorn mistakes a queue for an ancestor of another if its path begins the other's.
NAMES = ["a", "ab", "b", "c", "d"]
TAINT = {"key": "dedicated", "effect": "NoSchedule"}

# Whole CPUs, Gi and GPUs.
Amounts = Counter[str]


@dataclass
class Node:
    name: str
    size: Amounts
    zone: str
    is_tainted: bool
    used: Amounts = field(default_factory=Counter)
    # The seconds in which its pods were created.
    seconds: set[int] = field(default_factory=set)


@dataclass
class Leaf:
    path: str
    config: Json
    # The seconds in which its applications with pending pods were created.
    seconds: set[int] = field(default_factory=set)


def _quantities(amounts: Amounts, cpu: str = "cpu") -> Json:
    names = {"cpu": cpu, "memory": "memory", GPU: GPU}
    return {
        names[name]: f"{amount}Gi" if name == "memory" else str(amount)
        for name, amount in amounts.items()
    }


def _stamp(second: int) -> str:
    return f"2026-01-01T00:00:{second:02}Z"


class _Cluster:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.has_gpus = rng.random() < 0.3
        self.has_guarantees = rng.random() < 0.75
        self.has_priorities = rng.random() < 0.5
        self.nodes = [self._node(index) for index in range(rng.randint(2, 6))]
        self.total: Amounts = sum((node.size for node in self.nodes), Counter())
        self.leaves: list[Leaf] = []
        self.pods: list[Json] = []
        self.applications = 0

    def _node(self, index: int) -> Node:
        cpus = self.rng.choice([8, 8, 16])
        size = Counter(cpu=cpus, memory=cpus * self.rng.choice([4, 4, 8]))
        if self.has_gpus and index % 2 == 0:
            size[GPU] = 4
        return Node(f"n{index}", size, self.rng.choice("xy"), index > 0 and self.rng.random() < 0.1)

    def _part(self, share: float, names: list[str]) -> Json:
        part = Counter({name: max(1, int(self.total[name] * share)) for name in names})
        return _quantities(part, cpu="vcore")

    def _properties(self) -> Json:
        choices = {
            "application.sort.priority": (0.1, ["disabled"]),
            "priority.offset": (0.15 * self.has_priorities, ["-95", "50", "95"]),
            "priority.policy": (0.1 * self.has_priorities, ["fence"]),
            "preemption.policy": (0.06, ["fence", "disabled"]),
        }
        return {
            key: self.rng.choice(values)
            for key, (chance, values) in choices.items()
            if self.rng.random() < chance
        }

    def _leaf(self, parent: str, name: str, share: float, names: list[str]) -> Json:
        rng = self.rng
        resources = {}
        if self.has_guarantees and rng.random() < 0.8:
            resources["guaranteed"] = self._part(share * rng.uniform(0.5, 1), names)
        if rng.random() < 0.2:
            resources["max"] = self._part(share * rng.uniform(1, 1.25), names)
        queue: Json = {"name": name, "resources": resources, "properties": self._properties()}
        queue["properties"]["preemption.delay"] = f"{PREEMPTION_DELAY_S}s"
        if rng.random() < 0.2:
            queue["properties"]["application.sort.policy"] = "fair"
        if rng.random() < 0.2:
            queue["maxapplications"] = rng.randint(1, 2)
        self.leaves.append(Leaf(f"{parent}.{name}", queue))
        return queue

    def queues(self) -> list[Json]:
        rng = self.rng
        names = rng.choice([["cpu"], ["cpu", "memory"], list(self.total)])
        leaves = rng.sample(NAMES, rng.choice([2, 2, 3, 3, 4]))
        share = 1 / len(leaves)
        nested = 2 if len(leaves) > 2 and rng.random() < 0.6 else 0
        queues = [self._leaf("root", name, share, names) for name in leaves[nested:]]
        if nested:
            resources = {}
            if self.has_guarantees and rng.random() < 0.5:
                resources["guaranteed"] = self._part(2 * share, names)
            if rng.random() < 0.4:
                resources["max"] = self._part(2 * share * rng.uniform(1, 1.2), names)
            children = [self._leaf("root.p", name, share, names) for name in leaves[:nested]]
            parent = {"name": "p", "resources": resources, "properties": self._properties()}
            queues.append({**parent, "queues": children})
        return queues

    def _requests(self, sizes: list[int]) -> Amounts:
        cpus = self.rng.choice(sizes)
        requests = Counter(cpu=cpus, memory=cpus * self.rng.choice([2, 4, 4, 6]))
        if self.has_gpus and self.rng.random() < 0.4:
            requests[GPU] = self.rng.choice([1, 1, 2])
        return requests

    def _template(self, leaf: Leaf, second: int, priorities: list[str]) -> Json:
        self.applications += 1
        name = f"j{self.applications:02}"
        metadata = {
            "creationTimestamp": _stamp(second),
            "labels": {"applicationId": name, "queue": leaf.path},
        }
        spec = {"schedulerName": "yunikorn"}
        if self.has_priorities:
            spec["priorityClassName"] = self.rng.choice(priorities)
        return {"metadata": metadata, "spec": spec}

    def _add_pods(
        self, template: Json, role: str, requests: Amounts, nodes: list[Node | None]
    ) -> None:
        name = template["metadata"]["labels"]["applicationId"]
        resources = {"requests": _quantities(requests)}
        if GPU in requests:
            resources["limits"] = {GPU: str(requests[GPU])}
        containers = [{"name": "c", "image": "i", "resources": resources}]
        for number, node in enumerate(nodes):
            pod: Json = {
                "apiVersion": "v1",
                "kind": "Pod",
                "metadata": {"name": f"{name}-{role}-{number}", **template["metadata"]},
                "spec": {**template["spec"], "containers": containers},
            }
            if node:
                pod["spec"]["nodeName"] = node.name
                pod["status"] = {"phase": "Running"}
            self.pods.append(pod)

    def _take_nodes(self, requests: Amounts, second: int, most: int) -> list[Node | None]:
        """Nodes with room for up to `most` pods of one application."""
        usable = [node for node in self.nodes if second not in node.seconds]
        taken: list[Node | None] = []
        while len(taken) < most and (
            roomy := [node for node in usable if node.used + requests <= node.size]
        ):
            node = self.rng.choice(roomy)
            node.used += requests
            node.seconds.add(second)
            taken.append(node)
        return taken

    def _free_second(self, leaf: Leaf) -> int | None:
        if not (free := sorted(set(range(SECONDS)) - leaf.seconds)):
            return None
        leaf.seconds.add(second := self.rng.choice(free))
        return second

    def add_running(self, leaf: Leaf, most: int) -> None:
        requests = self._requests([1, 2, 2, 3, 4, 4, 6, 8])
        second = self.rng.randrange(SECONDS)
        if nodes := self._take_nodes(requests, second, most):
            template = self._template(leaf, second, ["low", "low", "low", "mid"])
            if self.rng.random() < 0.06:
                template["spec"]["schedulerName"] = "default-scheduler"
            self._add_pods(template, "run", requests, nodes)

    def add_waiting(self, leaf: Leaf) -> None:
        rng = self.rng
        if (second := self._free_second(leaf)) is None:
            return
        template = self._template(leaf, second, list(PRIORITIES))
        constraints: Json = {}
        if rng.random() < 0.15:
            constraints["nodeSelector"] = {"zone": rng.choice(self.nodes).zone}
        if rng.random() < 0.3:
            constraints["tolerations"] = [{"key": TAINT["key"], "operator": "Exists"}]
        template["spec"] |= constraints
        requests = self._requests([1, 2, 2, 3, 4, 4, 6])
        is_fair = "application.sort.policy" in leaf.config["properties"]
        # YuniKorn rejects a gang in a fair queue, or above a max.
        is_limited = "max" in leaf.config["resources"] or leaf.path.startswith("root.p.")
        if not is_fair and not is_limited and rng.random() < 0.4:
            self._add_gang(leaf, template, requests, second, constraints)
            return
        if is_fair or rng.random() < 0.2:
            held = self._requests([1, 2])
            self._add_pods(template, "run", held, self._take_nodes(held, second, 1))
        self._add_pods(template, "wait", requests, [None] * rng.choice([1, 1, 2, 3, 4]))

    def _add_gang(
        self, leaf: Leaf, template: Json, requests: Amounts, second: int, constraints: Json
    ) -> None:
        """With the placeholders that the shim would have created, of which one may have a node."""
        rng = self.rng
        members = rng.randint(2, 3)
        room = requests + Counter(cpu=1) if rng.random() < 0.2 else requests
        if rng.random() < 0.1:
            requests = room + Counter(memory=1)
        group = {"name": "g", "minMember": members, "minResource": _quantities(room), **constraints}
        annotations = {f"{PREFIX}task-group-name": "g", f"{PREFIX}task-groups": json.dumps([group])}
        template["metadata"]["annotations"] = annotations
        self._add_pods(template, "member", requests, [None] * (members + (rng.random() < 0.2)))
        template["metadata"]["annotations"] = {**annotations, f"{PREFIX}placeholder": "true"}
        template["spec"]["terminationGracePeriodSeconds"] = 0
        has_node = not constraints and rng.random() < 0.4
        # A placeholder that YuniKorn has not placed itself does not count against maxapplications.
        has_node &= "maxapplications" not in leaf.config
        held = self._take_nodes(room, second, int(has_node))
        self._add_pods(template, "placeholder", room, held + [None] * (members - len(held)))

    def fill(self, share: float) -> None:
        """The first leaf takes the most, and so is above its guarantee."""
        for attempt in range(14):
            if sum(node.used["cpu"] for node in self.nodes) >= share * self.total["cpu"]:
                return
            is_hog = attempt % 4 != 1
            leaf = self.leaves[0] if is_hog else self.rng.choice(self.leaves)
            self.add_running(leaf, self.rng.randint(2, 6) if is_hog else 1)


def _node_object(node: Node) -> Json:
    room = {"pods": "110", **_quantities(node.size)}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": node.name, "labels": {"zone": node.zone}},
        "spec": {"taints": [TAINT]} if node.is_tainted else {},
        "status": {"allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]},
    }


def draw(rng: random.Random) -> list[Json]:
    cluster = _Cluster(rng)
    queues = cluster.queues()
    rng.shuffle(cluster.leaves)
    cluster.add_running(cluster.leaves[0], 2)
    for leaf in cluster.leaves[1:] + rng.choices(cluster.leaves, k=rng.randint(1, 3)):
        cluster.add_waiting(leaf)
    cluster.fill(rng.choice([0.7, 0.9, 1, 1]) if cluster.has_guarantees else rng.uniform(0.3, 0.8))
    policy: Json = {"type": rng.choice(["fair", "binpacking"])}
    if rng.random() < 0.2:
        policy["resourceweights"] = {"vcore": 3.0, "memory": 1.0}
    settings = config_map(queues, nodesortpolicy=policy)
    settings["data"]["service.schedulingInterval"] = "200ms"
    classes = [
        {
            "apiVersion": "scheduling.k8s.io/v1",
            "kind": "PriorityClass",
            "metadata": {"name": name},
            "value": value,
        }
        for name, value in PRIORITIES.items()
        if cluster.has_priorities
    ]
    return [settings, *classes, *map(_node_object, cluster.nodes), *cluster.pods]
