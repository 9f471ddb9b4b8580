"""Clusters under Volcano's capacity plugin, whose queues form a tree."""

from __future__ import annotations

import random

from ..api import Json
from .volcano import Case, Pod, priority_classes

ACTIONS = {
    "enqueue, allocate, backfill": 3,
    "allocate, backfill": 1,
    "allocate, backfill, preempt": 1,
    "allocate, backfill, reclaim": 4,
    "enqueue, allocate, backfill, reclaim": 3,
}
# Each queue's parent. A queue that names none is a child of root.
TREES = (
    {"default": "", "east": "root", "red": "east", "white": "east"},
    {"default": "east", "east": "root", "red": "east", "west": "root", "white": "west"},
    {"default": "east", "east": "", "red": "east", "west": "", "white": "west", "blue": "west"},
    {"default": "lab", "lab": "east", "east": "root", "red": "lab", "white": "east", "blue": ""},
)


class HierarchyCase(Case):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng, ACTIONS)
        self.queue_plugin = "capacity"
        self.parents = rng.choice(TREES)
        self.queues = [name for name in self.parents if name not in self.parents.values()]
        rng.shuffle(self.queues)

    def tiers(self) -> list[list[Json]]:
        tiers = super().tiers()
        capacity = next(each for each in tiers[-1] if each["name"] == "capacity")
        capacity["enableHierarchy"] = True
        if self.reclaims and self.chance(0.5):
            capacity["arguments"] = {"ancestorReclaimLevel": self.rng.choice([1, 1, 2])}
        return tiers

    def queue(self, name: str) -> Json:
        queue = super().queue(name)
        spec = queue["spec"]
        if name == "root":
            queue["spec"] = {"weight": 1, "reclaimable": False}
            if self.chance(0.15):
                queue["spec"]["capability"] = self.part_of_cluster(0.7, 0.9)
            return queue
        if self.parents[name]:
            spec["parent"] = self.parents[name]
        if name not in self.queues and self.chance(0.6):
            spec["capability"] = self.part_of_cluster(0.6 if self.reclaims else 0.3, 0.9)
        if name in self.queues and "deserved" in spec:
            spec["deserved"] = self.part_of_cluster(0.1, 0.5)
        return queue

    def job(self, age: int, spec: Json, pods: list[Pod], phase: str) -> list[Json]:
        if self.chance(0.35):
            spec["queue"] = self.rng.choice(self.queues)
        if self.chance(0.01):
            spec["queue"] = "east"
        return super().job(age, spec, pods, phase)


def draw(rng: random.Random) -> list[Json]:
    case = HierarchyCase(rng)
    objects = [*priority_classes(), *map(case.node, case.nodes)]
    objects += [*map(case.queue, ["root", *case.parents]), case.config_map()]
    running = 3 if case.preempts or case.reclaims else rng.randint(0, 2)
    for age in range(running):
        objects += case.running_job(age)
    for age in range(running, running + rng.randint(3, 4)):
        objects += case.waiting_job(age)
    return objects
