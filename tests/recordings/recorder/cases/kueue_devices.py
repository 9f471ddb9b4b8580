"""Workloads that claim devices, in a queue with quota for them. Record them as `kueue`.

Each flavor has one node, which is named after it and has more devices than there is quota.
"""

from __future__ import annotations

import random

from ..api import Json
from ..systems.kueue import CONFIGURATION, kueue_object
from .devices import DRIVER, MODELS, NIC, device_classes, gpu, request, resource_object, slices

FLAVORS = ("reserved", "spot")
# The classes that count as the resource `gpus`. No mapping has the class of the network cards.
MAPPINGS = ([DRIVER], [DRIVER, "large"])
PRODUCT = f"device.attributes['{DRIVER}'].productName"
TEMPLATES = {
    "one": [request("a", DRIVER, 1)],
    "two": [request("a", DRIVER, 2)],
    "three": [request("a", DRIVER, 1), request("b", DRIVER, 2)],
    "large": [request("a", "large", 2)],
    "present": [request("a", DRIVER, 1, f"{PRODUCT}.contains('A100')")],
    "absent": [request("a", DRIVER, 1, f"{PRODUCT}.contains('B200')")],
    "nic": [request("a", NIC, 1)],
    "all": [request("a", DRIVER, None)],
}


def _in_default(manifest: Json) -> Json:
    manifest["metadata"]["namespace"] = "default"
    return manifest


def _flavor(name: str) -> list[Json]:
    meta = {"name": name, "labels": {"flavor": name}}
    status = {"allocatable": {"cpu": "1000", "pods": "1000"}}
    return [
        {"apiVersion": "v1", "kind": "Node", "metadata": meta, "status": status},
        kueue_object("ResourceFlavor", name, spec={"nodeLabels": {"flavor": name}}),
        *slices(name, DRIVER, [[gpu(index, MODELS[1]) for index in range(10)]]),
        *slices(name, NIC, [[{"name": f"nic-{index}"} for index in range(4)]]),
    ]


def _workload(rng: random.Random, number: int) -> Json:
    name = rng.choice((*TEMPLATES, "one", "two", "three", "large", "missing", "named", "none"))
    key = "resourceClaimName" if name == "named" else "resourceClaimTemplateName"
    spec: Json = {"containers": [{"name": "main", "resources": {"requests": {"cpu": 1}}}]}
    if name != "none":
        spec["resourceClaims"] = [{"name": "gpus", key: name}]
    pod_set = {"name": "main", "count": rng.choice((1, 1, 2, 3)), "template": {"spec": spec}}
    wanted = {"queueName": "all", "priority": -number, "podSets": [pod_set]}
    return _in_default(kueue_object("Workload", f"new-{number}", spec=wanted))


def draw(rng: random.Random) -> list[Json]:
    mapping = {"name": "gpus", "deviceClassNames": rng.choice(MAPPINGS)}
    objects = [{**CONFIGURATION, "resources": {"deviceClassMappings": [mapping]}}]
    flavors = FLAVORS[: rng.randint(1, 2)]
    objects += [each for name in flavors for each in _flavor(name)] + device_classes()
    for name, requests in TEMPLATES.items():
        spec = {"spec": {"devices": {"requests": requests}}}
        objects.append(resource_object("ResourceClaimTemplate", name, spec))
    named = {"devices": {"requests": TEMPLATES["one"]}}
    objects.append(resource_object("ResourceClaim", "named", named))
    covered = ["cpu", "gpus"] if rng.random() < 0.9 else ["cpu"]
    quotas = [
        {
            "name": name,
            "resources": [{"name": each, "nominalQuota": rng.randint(3, 10)} for each in covered],
        }
        for name in flavors
    ]
    groups = [{"coveredResources": covered, "flavors": quotas}]
    rules = {"namespaceSelector": {}, "resourceGroups": groups}
    objects.append(kueue_object("ClusterQueue", "all", spec=rules))
    objects.append(_in_default(kueue_object("LocalQueue", "all", spec={"clusterQueue": "all"})))
    return objects + [_workload(rng, number) for number in range(rng.randint(6, 9))]
