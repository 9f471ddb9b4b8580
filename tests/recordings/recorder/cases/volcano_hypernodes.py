"""Clusters under Volcano whose nodes lie in HyperNodes, with jobs that ask for a tier."""

from __future__ import annotations

import random

from ..api import Json
from ..draws import GPU
from ..systems.volcano import TOPOLOGY_API
from .volcano import Case, Pod, priority_classes

ACTIONS = {
    "enqueue, allocate, backfill": 5,
    "allocate, backfill": 5,
    "allocate, backfill, preempt": 2,
    "allocate, backfill, reclaim": 2,
}
RACK_KEY = "example.com/rack"
PART_KEY = "example.com/part"
TIER_NAMES = {1: "rack", 2: "block", 3: "hall"}


def _hypernode(name: str, tier: int, members: list[Json]) -> Json:
    return {
        "apiVersion": TOPOLOGY_API,
        "kind": "HyperNode",
        "metadata": {"name": name},
        "spec": {"tier": tier, "tierName": TIER_NAMES[tier], "members": members},
    }


def _named(kind: str, names: list[str]) -> list[Json]:
    return [{"type": kind, "selector": {"exactMatch": {"name": name}}} for name in names]


class HyperNodeCase(Case):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng, ACTIONS)
        self.racks = {
            f"r{rack}": [f"r{rack}-n{node}" for node in range(rng.choice([1, 2, 2, 3]))]
            for rack in range(rng.choice([2, 3, 3, 4, 4]))
        }
        names = [name for rack in self.racks.values() for name in rack]
        names += ["spare"] * self.chance(0.25)
        memories = rng.sample(range(17, 48), len(names))
        self.nodes = {
            name: (rng.randint(4, 9), memory, self.has_gpus * rng.choice([1, 2, 3]))
            for name, memory in zip(names, memories)
        }
        self.free = dict(self.nodes)
        self.most_running_pods = 14

    def tiers(self) -> list[list[Json]]:
        tiers = super().tiers()
        arguments: Json = {}
        if self.chance(0.5):
            arguments["weight"] = self.rng.choice([2, 5, 10])
        if self.chance(0.3):
            arguments["hypernode.binpack.cpu"] = self.rng.choice([0, 3, 5])
        if self.has_gpus and self.chance(0.6):
            arguments["hypernode.binpack.resources"] = GPU
            arguments[f"hypernode.binpack.resources.{GPU}"] = self.rng.randint(1, 4)
        if self.chance(0.2):
            arguments["hypernode.binpack.normal-pod.enable"] = False
        if self.chance(0.2):
            arguments["hypernode.binpack.normal-pod.fading"] = self.rng.choice([0.3, 1.5])
        if self.chance(0.95):
            tiers[-1].append({"name": "network-topology-aware", "arguments": arguments})
        return tiers

    def node(self, name: str) -> Json:
        node = super().node(name)
        if name != "spare":
            node["metadata"]["labels"] = {RACK_KEY: name.partition("-")[0]}
        return node

    def rack(self, name: str) -> Json:
        selector = self.rng.choice(
            [
                None,
                {"regexMatch": {"pattern": f"^{name}-n[0-9]+$"}},
                {"labelMatch": {"matchLabels": {RACK_KEY: name}}},
            ]
        )
        selected = [{"type": "Node", "selector": selector}]
        return _hypernode(name, 1, selected if selector else _named("Node", self.racks[name]))

    def hypernodes(self) -> list[Json]:
        racks = list(self.racks)
        objects = [self.rack(name) for name in racks]
        if self.chance(0.15):
            return objects
        blocks = {f"s{first // 2}": racks[first:][:2] for first in range(0, len(racks), 2)}
        if len(racks) == 3 and self.chance(0.4):
            del blocks["s1"]
        objects += [_hypernode(name, 2, _named("HyperNode", its)) for name, its in blocks.items()]
        if self.chance(0.4):
            objects.append(_hypernode("top", 3, _named("HyperNode", list(blocks))))
        return objects

    def topology(self, tiers: list[int]) -> Json:
        if self.chance(0.25):
            return {"mode": "soft", **({"highestTierAllowed": 1} if self.chance(0.5) else {})}
        tier = self.rng.choice(tiers)
        if self.chance(0.25):
            return {"mode": "hard", "highestTierName": TIER_NAMES[tier]}
        return {"mode": "hard", "highestTierAllowed": tier}

    def start_in_racks(self, pods: list[Pod]) -> None:
        """Binds the first pods, mostly within one rack."""
        free = self.free
        racks = self.rng.sample(list(self.racks), self.rng.choice([1, 1, 1, 2]))
        self.free = {name: free[name] for rack in racks for name in self.racks[rack]}
        for pod in pods[: self.rng.randint(1, len(pods) - 1)]:
            self.bind(pod)
        self.free = free | self.free

    def subgroups(self, spec: Json) -> list[Pod]:
        size, count, each = self.size(), self.rng.choice([2, 2, 3]), self.rng.choice([1, 2, 2, 3])
        least = self.rng.choice([count, count, count - 1, 0])
        policy: Json = {"name": "part", "subGroupSize": each, "matchLabelKeys": [PART_KEY]}
        if least:
            policy["minSubGroups"] = least
        if self.chance(0.85):
            policy["networkTopology"] = self.topology([1, 1, 1, 2])
        if self.chance(0.6):
            spec["networkTopology"] = self.topology([2, 2, 3])
        pods = [Pod("worker", size, labels={PART_KEY: str(n // each)}) for n in range(count * each)]
        pods += [Pod("chief", self.size())] * self.chance(0.25)
        spec["subGroupPolicy"] = [policy]
        spec["minMember"] = self.rng.choice([len(pods), max(1, least) * each])
        return pods

    def gang(self, spec: Json) -> list[Pod]:
        size = self.size()
        pods = [Pod("worker", size) for _ in range(self.rng.randint(2, 6))]
        if self.chance(0.3):
            other = (0, 0, 0) if self.chance(0.25) else self.size()
            pods.insert(self.rng.choice([0, len(pods)]), Pod("chief", other))
        spec["networkTopology"] = self.topology([1, 1, 1, 2, 2, 3])
        spec["minMember"] = len(pods) if self.chance(0.75) else self.rng.randint(1, len(pods))
        return pods

    def topology_job(self, age: int) -> list[Json]:
        spec: Json = {
            "queue": self.queues[-1] if self.reclaims else self.rng.choice(self.queues),
            "priorityClassName": self.rng.choice(["low", "mid", "mid", "high"]),
        }
        pods = self.subgroups(spec) if self.chance(0.25) else self.gang(spec)
        if self.chance(0.2):
            self.start_in_racks(pods)
        return self.job(age, spec, pods, "Inqueue" if any(pod.node for pod in pods) else "Pending")


def draw(rng: random.Random) -> list[Json]:
    case = HyperNodeCase(rng)
    objects = [*priority_classes(), *map(case.node, case.nodes), *case.hypernodes()]
    objects += [*map(case.queue, case.queues), case.config_map()]
    running = 3 if case.preempts or case.reclaims else rng.randint(0, 2)
    for age in range(running):
        objects += case.running_job(age)
    for age in range(running, running + rng.randint(2, 3)):
        is_plain = age > running and case.chance(0.3)
        objects += case.waiting_job(age) if is_plain else case.topology_job(age)
    return objects
