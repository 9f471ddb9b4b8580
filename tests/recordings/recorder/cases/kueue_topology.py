"""Nodes in racks and blocks, with Workloads that hold some of them and others that ask for domains.

In one case of six a node has failed instead, and the Workloads that it held need another.
"""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import dataclass

from ..api import Json
from ..draws import GPU
from ..systems.kueue import CONFIGURATION, kueue_object
from ..systems.kueue_topology import FAILED, HOST, is_ready
from .kueue import PRIORITIES, STRATEGIES, admit, policies, stamp

BLOCK = "example.com/block"
RACK = "example.com/rack"
HOST_LEVELS = ([BLOCK, RACK, HOST], [BLOCK, RACK, HOST], [RACK, HOST])
LEVELS = (*HOST_LEVELS, *HOST_LEVELS, [BLOCK, RACK], [HOST])
TAINT = {"key": "reserved", "effect": "NoSchedule"}
TOLERATIONS = [{"key": "reserved", "operator": "Exists"}]


@dataclass(frozen=True)
class Flavor:
    name: str
    labels: dict[str, str]
    # Empty for a flavor without a topology.
    levels: list[str]

    def has(self, node: Json) -> bool:
        labels: dict[str, str] = node["metadata"]["labels"]
        return self.labels.items() <= labels.items() and labels.keys() >= set(self.levels)


def _node(name: str, labels: Json, room: Json) -> Json:
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {HOST: name, **labels}},
        "spec": {},
        "status": {"allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]},
    }


def _nodes(rng: random.Random, pools: list[str]) -> list[Json]:
    """The names are in no order, and in some clusters each block has racks of the same names."""
    numbers = iter(rng.sample(range(1, 40), 39))
    repeats_racks = rng.random() < 0.3
    nodes = []
    for block in range(rng.choice((1, 2, 2, 3))):
        for rack in range(rng.choice((1, 2, 2, 3))):
            labels = {BLOCK: f"b{block}", RACK: f"r{rack}" if repeats_racks else f"r{rack}{block}"}
            labels |= {"fabric": "any", "pool": rng.choice(pools)}
            for _ in range(rng.randint(1, 4)):
                pods = rng.choice((110,) * 9 + (3,))
                room = {"cpu": rng.choice((16, 32)), GPU: rng.choice((4, 8, 8)), "pods": pods}
                disk = {"disk": rng.choice(("ssd", "ssd", "hdd"))}
                nodes.append(_node(f"n{next(numbers)}", labels | disk, room))
    for node in nodes:
        oddity = rng.randrange(40)
        if oddity < 3:
            node["spec"]["taints"] = [TAINT]
        elif oddity == 3:
            node["spec"]["unschedulable"] = True
        elif oddity == 4:
            node["status"]["conditions"][0]["status"] = "False"
        elif oddity == 5:
            del node["metadata"]["labels"][RACK]
    return nodes


def _container(asked: Json) -> Json:
    return {"name": "main", "image": "none", "resources": {"requests": asked, "limits": asked}}


def _other_pod(rng: random.Random, node: Json, free: dict[str, Counter[str]]) -> Json:
    """A running pod that Kueue does not manage."""
    name = node["metadata"]["name"]
    asked = {"cpu": rng.choice((1, 4, 12)), GPU: rng.choice((0, 1, 2, 4))}
    free[name].subtract({**asked, "pods": 1})
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": f"on-{name}", "namespace": "default"},
        "spec": {"nodeName": name, "containers": [_container(asked)]},
        "status": {"phase": "Running"},
    }


def _pod_set(rng: random.Random, name: str, count: int, request: Json) -> Json:
    asked = {"cpu": rng.choice((1, 2, 4, 8)), GPU: rng.choice((1, 1, 2, 2, 4, 4, 8))}
    spec: Json = {"containers": [_container(asked)]}
    if rng.random() < 0.2:
        spec["tolerations"] = TOLERATIONS
    if rng.random() < 0.12:
        spec["nodeSelector"] = {"disk": "ssd"}
    elif rng.random() < 0.06:
        elsewhere = {"key": RACK, "operator": "NotIn", "values": ["r0", "r00"]}
        terms = [{"matchExpressions": [elsewhere]}]
        required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
        spec["affinity"] = {"nodeAffinity": required}
    wish = {"topologyRequest": request} if request else {}
    return {"name": name, "count": count, "template": {"spec": spec}, **wish}


def _sliced(rng: random.Random, name: str, levels: list[str], request: Json) -> Json:
    top = levels.index(next(iter(request.values()), levels[0]))
    first = rng.randrange(top, len(levels))
    if first + 1 < len(levels) and rng.random() < 0.4:
        inner = {"topology": rng.choice(levels[first:][1:]), "size": 2}
        layers = [{"topology": levels[first], "size": 4}, inner]
        request = {**request, "podsetSliceRequiredTopologyConstraints": layers}
        return _pod_set(rng, name, rng.choice((4, 8)), request)
    size = rng.choice((2, 2, 3))
    request = {**request, "podSetSliceRequiredTopology": levels[first], "podSetSliceSize": size}
    return _pod_set(rng, name, size * rng.randint(1, 3), request)


def _pod_sets(rng: random.Random, levels: list[str]) -> list[Json]:
    def level() -> Json:
        """Now and then it is one that the topology lacks."""
        key = rng.choice(levels if rng.random() < 0.95 else [BLOCK, RACK, HOST])
        key = rng.choice(levels) if key == HOST else key
        return {rng.choice(("required", "required", "preferred")): key}

    def one(name: str) -> Json:
        if rng.random() < 0.25:
            above = {rng.choice(("required", "preferred")): rng.choice(levels)}
            return _sliced(rng, name, levels, rng.choice([above, above, {}]))
        requests: list[Json] = [level(), level(), level(), level(), {"unconstrained": True}, {}]
        request = rng.choice(requests)
        return _pod_set(rng, name, rng.choice((1, 2, 2, 3, 3, 4, 5, 7)), request)

    if rng.random() < 0.18:
        request = {**level(), "podSetGroupName": "group"}
        workers = _pod_set(rng, "workers", rng.randint(1, 5), request)
        leader = _pod_set(rng, "leader", 1, request)
        containers = leader["template"]["spec"]["containers"]
        leader["template"]["spec"] = {**workers["template"]["spec"], "containers": containers}
        return rng.sample([leader, workers], 2)
    return [one(name) for name in ("main", "other")[: rng.choice((1, 1, 1, 2))]]


def _workload(rng: random.Random, name: str, queue: str, sets: list[Json]) -> Json:
    spec = {"queueName": queue, "priority": rng.choice(PRIORITIES), "podSets": sets}
    workload = kueue_object("Workload", name, spec=spec)
    workload["metadata"] |= {"namespace": "default", "creationTimestamp": stamp(0)}
    return workload


def _encoded(levels: list[str], nodes: list[Json]) -> Json:
    """The topologyAssignment of one pod on each of `nodes`."""
    keys = [HOST] if levels[-1] == HOST else levels
    ordered = sorted(nodes, key=lambda node: [node["metadata"]["labels"][key] for key in levels])
    counts = Counter(tuple(node["metadata"]["labels"][key] for key in keys) for node in ordered)
    values = [
        {"individual": {"prefix": column[0][0], "roots": [each[1:] for each in column]}}
        if len(set(column)) > 1
        else {"universal": column[0]}
        for column in zip(*counts, strict=True)
    ]
    pods = {"individual": list(counts.values())}
    only = {"domainCount": len(counts), "valuesPerLevel": values, "podCounts": pods}
    return {"levels": keys, "slices": [only]}


def _seats(
    rng: random.Random, pod_set: Json, nodes: list[Json], free: dict[str, Counter[str]]
) -> list[Json] | None:
    """A node with room for each pod, which it takes from `free`. Each slice is in one domain."""
    spec, request = pod_set["template"]["spec"], pod_set.get("topologyRequest", {})
    asked = Counter({**spec["containers"][0]["resources"]["requests"], "pods": 1})

    def near(among: list[Json], level: str | None) -> list[Json]:
        keys = [BLOCK, RACK, HOST][: [None, BLOCK, RACK, HOST].index(level)]
        own = rng.choice(among)["metadata"]["labels"]
        return [n for n in among if all(n["metadata"]["labels"].get(k) == own.get(k) for k in keys)]

    domain = near(nodes, request.get("required"))
    seats = []
    for _ in range(pod_set["count"] // request.get("podSetSliceSize", 1)):
        part = near(domain, request.get("podSetSliceRequiredTopology"))
        for _ in range(request.get("podSetSliceSize", 1)):
            roomy = [each for each in part if asked <= free[each["metadata"]["name"]]]
            if not roomy:
                return None
            seats.append(rng.choice(roomy))
            free[seats[-1]["metadata"]["name"]].subtract(asked)
    return seats


def _held(
    rng: random.Random, workload: Json, flavor: Flavor, nodes: list[Json], second: int
) -> set[str]:
    """Admits the Workload if it finds room on `nodes`, and returns the names of those it takes."""
    free: dict[str, Counter[str]] = {n["metadata"]["name"]: Counter(n["free"]) for n in nodes}
    sets = workload["spec"]["podSets"]
    for each in sets:
        each["template"]["spec"] = {"containers": each["template"]["spec"]["containers"]}
    seats = [_seats(rng, each, nodes, free) or [] for each in sets]
    if not all(seats):
        return set()
    for node in nodes:
        node["free"] = free[node["metadata"]["name"]]
    admit(workload, flavor.name, second)
    for each, own in zip(workload["status"]["admission"]["podSetAssignments"], seats, strict=True):
        each["topologyAssignment"] = _encoded(flavor.levels, own)
    return {node["metadata"]["name"] for own in seats for node in own}


def _flavors(rng: random.Random, levels: list[str]) -> list[Flavor]:
    first = Flavor("fast", {"pool": "fast"}, levels)
    other = Flavor("slow", {"pool": "slow"}, rng.choice((levels, levels, *LEVELS)))
    overlapping = Flavor("any", {"fabric": "any"}, levels)
    plain = Flavor("plain", {"pool": "plain"}, [])
    extras: list[list[Flavor]] = [[], [], [], [], [other], [other], [plain], [overlapping]]
    extra = rng.choice(extras)
    return [first] if extra == [overlapping] and levels[-1] != HOST else [first, *extra]


def _flavor_objects(rng: random.Random, flavor: Flavor) -> list[Json]:
    spec: Json = {"nodeLabels": flavor.labels}
    if not flavor.levels:
        room = {"cpu": 1000, GPU: 1000, "pods": 1000}
        node = _node("n0", flavor.labels, room)
        return [kueue_object("ResourceFlavor", flavor.name, spec=spec), node]
    spec["topologyName"] = flavor.name
    if rng.random() < 0.15:
        spec["tolerations"] = TOLERATIONS
    levels = [{"nodeLabel": each} for each in flavor.levels]
    return [
        kueue_object("ResourceFlavor", flavor.name, spec=spec),
        kueue_object("Topology", flavor.name, spec={"levels": levels}),
    ]


def _queue(
    rng: random.Random, name: str, flavors: list[Flavor], gpus: int, is_fair: bool
) -> list[Json]:
    def quotas(flavor: Flavor) -> Json:
        nominal = round(gpus * rng.choice((0.5, 1, 1, 1.5)))
        amounts = {"cpu": 8 * nominal, GPU: nominal}
        resources = [{"name": key, "nominalQuota": value} for key, value in amounts.items()]
        return {"name": flavor.name, "resources": resources}

    group = {"coveredResources": ["cpu", GPU], "flavors": [quotas(each) for each in flavors]}
    spec: Json = {"namespaceSelector": {}, "resourceGroups": [group], **policies(rng, is_fair)}
    local = kueue_object("LocalQueue", name, spec={"clusterQueue": name})
    local["metadata"]["namespace"] = "default"
    return [kueue_object("ClusterQueue", name, spec={"cohortName": "all", **spec}), local]


def _waiting(rng: random.Random, queues: list[str], levels: list[str]) -> list[Json]:
    """Kueue orders Workloads of one age at random, so only those of other priorities share one."""
    workloads = []
    taken: Counter[int] = Counter()
    for number in range(rng.randint(3, 6)):
        workload = _workload(rng, f"new-{number}", rng.choice(queues), _pod_sets(rng, levels))
        taken[workload["spec"]["priority"]] += 1
        workload["metadata"]["creationTimestamp"] = stamp(taken[workload["spec"]["priority"]])
        workloads.append(workload)
    return workloads


def draw(rng: random.Random) -> list[Json]:
    has_failure, is_fair = rng.random() < 1 / 6, rng.random() < 0.25
    levels = rng.choice(HOST_LEVELS if has_failure else LEVELS)
    flavors = _flavors(rng, levels)
    nodes = _nodes(rng, ["fast"] + ["slow"] * (flavors[-1].name in ("slow", "any")))
    fairness = {"fairSharing": {"preemptionStrategies": list(STRATEGIES)}} if is_fair else {}
    objects = [{**CONFIGURATION, **fairness}, *nodes]
    objects += [each for flavor in flavors for each in _flavor_objects(rng, flavor)]
    queues = ["a", "b", "c"][: rng.choice((1, 2, 2, 3))]
    gpus = sum(each["status"]["allocatable"][GPU] for each in nodes) // len(queues)
    for name in queues:
        objects += _queue(rng, name, flavors, gpus * (4 if has_failure else 1), is_fair)

    free = {each["metadata"]["name"]: Counter(each["status"]["allocatable"]) for each in nodes}
    objects += [_other_pod(rng, each, free) for each in nodes if rng.random() < 0.15]
    healthy = [each for each in nodes if is_ready(each) and not each["spec"]]
    usable = [{**each, "free": free[each["metadata"]["name"]]} for each in healthy]
    holders: Counter[str] = Counter()
    tries = rng.choice((4, 8) if has_failure else (0, 5, 10, 16))
    for second in rng.sample(range(100, 200), tries):
        flavor = rng.choice([each for each in flavors if each.levels])
        sets = _pod_sets(rng, flavor.levels)
        requests = [each.get("topologyRequest", {}) for each in sets]
        if any(
            "podsetSliceRequiredTopologyConstraints" in each
            or each.get("required", each.get("preferred", flavor.levels[0])) not in flavor.levels
            for each in requests
        ):
            continue
        workload = _workload(rng, f"held-{second}", rng.choice(queues), sets)
        own = list(filter(flavor.has, usable))
        if own and (taken := _held(rng, workload, flavor, own, second)):
            holders.update(sorted(taken))
            objects.append(workload)
    if not has_failure or not holders:
        return objects + _waiting(rng, queues, levels)
    # Workloads that lose one node race for its replacement, so it is a node with the fewest.
    failed = rng.choice([name for name in holders if holders[name] == min(holders.values())])
    node = next(each for each in nodes if each["metadata"]["name"] == failed)
    node["status"]["conditions"] = [FAILED]
    return objects
