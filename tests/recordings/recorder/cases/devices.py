"""Nodes that publish devices, pods that hold some of them, and a pending pod that claims more."""

from __future__ import annotations

import random

from ..api import Json

VERSION = "resource.k8s.io/v1"
DRIVER = "gpu.example.com"
NIC = "nic.example.com"
# The name, memory, compute capability and cores of each model.
MODELS = (
    ("Tesla T4", "16Gi", "7.5.0", 40),
    ("A100-SXM4", "40Gi", "8.0.0", 108),
    ("H100 HBM3", "81559Mi", "9.0.0", 132),
)
_OWN = f"device.attributes['{DRIVER}']"
_MEMORY = f"device.capacity['{DRIVER}'].memory"
SELECTORS = (
    f"{_OWN}.productName == 'A100-SXM4'",
    f'device.attributes["{DRIVER}"]["productName"] != "Tesla T4"',
    f"{_OWN}.productName in ['Tesla T4', 'H100 HBM3']",
    f"{_OWN}.productName.lowerAscii().matches('^.*a100.*$')",
    f"{_OWN}.productName.startsWith('H') || {_OWN}.productName.endsWith('T4')",
    f"!{_OWN}.productName.contains('100')",
    f"{_MEMORY}.compareTo(quantity('40Gi')) >= 0",
    f"{_MEMORY}.isGreaterThan(quantity('40Gi'))",
    f"{_MEMORY}.isLessThan(quantity('80Gi')) && {_OWN}.cores > 50",
    f"{_MEMORY} == quantity('16384Mi')",
    f"{_OWN}.capability.isGreaterThan(semver('7.10.0'))",
    f"{_OWN}.capability.major() == 9",
    f"has({_OWN}.nvlink) && {_OWN}.nvlink",
    f"{_OWN}.nvlink || {_OWN}.cores == 40",
    f"'nvlink' in {_OWN} ? {_OWN}.cores < 120 : true",
    f"{_OWN}.?nvlink.orValue(false)",
    f"cel.bind(gpu, {_OWN}, gpu.cores >= 100 && gpu.index < 2)",
    f"{_OWN}.index % 2 == 0",
    "device.attributes['topology.example.com'].numa == 0",
    f"['A100', 'T4'].exists(each, {_OWN}.productName.contains(each))",
)


def resource_object(kind: str, name: str, spec: Json) -> Json:
    return {"apiVersion": VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}


def _selectors(*expressions: str) -> list[Json]:
    return [{"cel": {"expression": each}} for each in expressions]


def device_classes() -> list[Json]:
    gpu = f"device.driver == '{DRIVER}'"
    expressions = {DRIVER: gpu, "large": f"{gpu} && {_OWN}.cores > 100"}
    expressions[NIC] = f"device.driver == '{NIC}'"
    return [
        resource_object("DeviceClass", name, {"selectors": _selectors(each)})
        for name, each in expressions.items()
    ]


def gpu(index: int, model: tuple[str, str, str, int]) -> Json:
    name, memory, capability, cores = model
    attributes: Json = {
        "productName": {"string": name},
        "capability": {"version": capability},
        f"{DRIVER}/cores": {"int": cores},
        "index": {"int": index},
        "topology.example.com/numa": {"int": index // 4},
    }
    if cores > 100:
        attributes["nvlink"] = {"bool": True}
    capacity = {"memory": {"value": memory}}
    return {"name": f"gpu-{index}", "attributes": attributes, "capacity": capacity}


def slices(node: str, driver: str, parts: list[list[Json]], generation: int = 2) -> list[Json]:
    pool = {"name": node, "generation": generation, "resourceSliceCount": len(parts)}
    spec = {"driver": driver, "nodeName": node, "pool": pool}
    name = f"{node}-{driver}-{generation}"
    return [
        resource_object("ResourceSlice", f"{name}-{number}", {**spec, "devices": devices})
        for number, devices in enumerate(parts)
    ]


def request(name: str, device_class: str, count: int | None, *expressions: str) -> Json:
    """With no count, it asks for all."""
    exact = {"allocationMode": "ExactCount", "count": count}
    amount = exact if count else {"allocationMode": "All"}
    chosen = {"selectors": _selectors(*expressions)} if expressions else {}
    return {"name": name, "exactly": {"deviceClassName": device_class, **amount, **chosen}}


def _pod(name: str, cpu: str, claims: list[Json], **spec: object) -> Json:
    container = {"name": "m", "image": "job", "resources": {"requests": {"cpu": cpu}}}
    made: Json = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}}
    made["spec"] = {"containers": [container], "resourceClaims": claims, **spec}
    return made | ({"status": {"phase": "Running"}} if "nodeName" in spec else {})


def _holder(name: str, node: str, cpu: int, devices: list[Json]) -> list[Json]:
    """A running pod, and then its claim."""
    wanted = {"devices": {"requests": [request("gpus", DRIVER, len(devices))]}}
    claim = resource_object("ResourceClaim", name, wanted)
    results = [
        {"request": "gpus", "driver": DRIVER, "pool": node, "device": each["name"]}
        for each in devices
    ]
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
    claim["status"] = {
        "allocation": {
            "devices": {"results": results},
            "nodeSelector": {"nodeSelectorTerms": [term]},
        },
        "reservedFor": [{"resource": "pods", "name": name}],
    }
    entry = {"name": "gpus", "resourceClaimName": name}
    return [_pod(name, str(cpu), [entry], nodeName=node), claim]


def _node(rng: random.Random, name: str, size: int) -> list[Json]:
    models = rng.sample(MODELS, rng.choice((1, 1, 1, 2)))
    devices = [gpu(index, rng.choice(models)) for index in range(size)]
    status = {"allocatable": {"cpu": "4", "pods": "110"}}
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": status}
    objects: list[Json] = [node]
    if devices:
        parts = [devices[:1], devices[1:]] if rng.random() < 0.3 else [devices[:]]
        objects += slices(name, DRIVER, parts)
    if devices and rng.random() < 0.25:
        objects += slices(name, DRIVER, [[gpu(each, MODELS[2]) for each in range(8)]], generation=1)
    if rng.random() < 0.7:
        objects += slices(name, NIC, [[{"name": f"nic-{n}"} for n in range(rng.randint(1, 3))]])
    rng.shuffle(devices)
    for number in range(rng.choice((0, 1, 1, 2))):
        held = [devices.pop() for _ in range(min(len(devices), rng.randint(1, 3)))]
        if held:
            objects += _holder(f"{name}-holder-{number}", name, rng.choice((1, 1, 2)), held)
    return objects


def _requests(rng: random.Random) -> list[Json]:
    chosen = rng.sample(SELECTORS, rng.choice((0, 1, 1, 1, 2)))
    device_class = rng.choices((DRIVER, "large", "absent"), (16, 5, 1))[0]
    requests = [request("gpus", device_class, rng.choice((None, 1, 1, 2, 2, 3, 4)), *chosen)]
    if rng.random() < 0.25:
        requests.append(request("nics", NIC, rng.randint(1, 2)))
    if rng.random() < 0.15:
        requests.append(request("more", device_class, 1, *chosen))
    return requests


def draw(rng: random.Random) -> list[Json]:
    """The last object is the pending pod `default/probe`."""
    priority: Json = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "value": 10}
    objects: list[Json] = [{**priority, "metadata": {"name": "high"}}, *device_classes()]
    sizes = rng.choice(((4,), (8,), (0, 4, 4), (0, 2, 4, 8)))
    for number in range(rng.randint(2, 4)):
        objects += _node(rng, f"n{number}", rng.choice(sizes))
    held = [each["metadata"]["name"] for each in objects if each["kind"] == "ResourceClaim"]
    spec = {"devices": {"requests": _requests(rng)}}
    kind = rng.choices(("template", "claim", "held"), (7, 2, 1 if held else 0))[0]
    if kind == "template":
        objects.append(resource_object("ResourceClaimTemplate", "wanted", {"spec": spec}))
        entry = {"resourceClaimTemplateName": "wanted"}
    elif kind == "claim":
        objects.append(resource_object("ResourceClaim", "wanted", spec))
        entry = {"resourceClaimName": "wanted"}
    else:
        entry = {"resourceClaimName": rng.choice(held)}
    claims = [{"name": "gpus", **entry}]
    if rng.random() < 0.3:
        return [*objects, _pod("probe", rng.choice("134"), claims, priorityClassName="high")]
    return [*objects, _pod("probe", "1" if kind == "template" else "100m", claims)]
