"""Karpenter with its kwok provider. Needs `karpenter` and `karpenter-crds/`."""

import json
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..api import Json, wait_until
from ..draws import GPU, HOUR, Finish, Setup, batch_job
from ..live import Live
from ..nodes import BOOT_S, MACHINES, TYPE_LABEL, Bill, Machine, patch, ready_condition, system_node
from ..snapshot import snapshots_from
from .volcano import under_volcano

CLAIMS = "/apis/karpenter.sh/v1/nodeclaims"
ON_DEMAND = {"key": "karpenter.sh/capacity-type", "operator": "In", "values": ["on-demand"]}
ZONE = {"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["here"]}
NODE_CLASS = {
    "apiVersion": "karpenter.kwok.sh/v1alpha1",
    "kind": "KWOKNodeClass",
    "metadata": {"name": "default"},
    "spec": {"nodeRegistrationDelay": f"{BOOT_S}s"},
}
COLUMNS = "instance_type,vcpu,memory_gib,gpus,on_demand_usd_h,allocatable_cpu,allocatable_memory\n"
# kwok reserves 100m and 10Mi of each node. A cloud reserves more, which changes the nodes' scores.
CATALOG = COLUMNS + "".join(
    f"{name},{each.cpu},{each.memory_gib},{each.gpus},{each.price_per_hour},"
    f"{each.cpu * 1000 - 100}m,{each.memory_gib * 1024 - 10}Mi\n"
    for name, each in MACHINES.items()
)


def instance_type(name: str, machine: Machine) -> Json:
    return {
        "name": name,
        "architecture": "amd64",
        "operatingSystems": ["linux"],
        "resources": machine.capacity,
        "offerings": [{"Price": machine.price_per_hour, "Requirements": [ON_DEMAND, ZONE]}],
    }


def complete(live: Live, change: str, machine: Json) -> None:
    """Makes a Node ready, and mends its capacity and its claim's.

    kwok gives both the pods' requests for a capacity, which defeats limits.
    """
    status, kind = machine.get("status", {}), machine["metadata"].get("labels", {}).get(TYPE_LABEL)
    if change == "DELETED" or not kind or "capacity" not in status:
        return
    capacity = MACHINES[kind].capacity
    if machine["kind"] == "Node" and change == "ADDED":
        patch(
            live,
            machine,
            "/status",
            {"status": {"capacity": capacity, "conditions": [ready_condition(True)]}},
        )
    elif machine["kind"] == "NodeClaim" and status["capacity"] != capacity:
        patch(live, machine, "/status", {"status": {"capacity": capacity}})


def pools_are_ready(live: Live) -> bool:
    pools = live.call("GET", "/apis/karpenter.sh/v1/nodepools")["items"]
    conditions = [each for pool in pools for each in pool.get("status", {}).get("conditions", [])]
    ready = [each for each in conditions if each["type"] == "Ready" and each["status"] == "True"]
    return len(ready) == len(pools)


def start(live: Live, objects: list[Json], programs: Path) -> Finish:
    live.install_crds(sorted((programs / "karpenter-crds").glob("*.yaml")))
    live.create_all([*objects, system_node()])
    live.start_controller_manager()
    live.start_kube_scheduler()
    types = live.directory / "instance-types.json"
    types.write_text(json.dumps([instance_type(*each) for each in MACHINES.items()]))
    # It listens on every interface, at 8080 and 8081: give each run a network namespace.
    flags = [
        "--disable-leader-election=true",
        f"--instance-types-file-path={types}",
        "--log-level=debug",
    ]
    live.spawn(
        "karpenter", ["env", f"KUBECONFIG={live.kubeconfig}", str(programs / "karpenter"), *flags]
    )
    wait_until(lambda: pools_are_ready(live), "Karpenter", seconds=180)
    time.sleep(8)
    for collection in (CLAIMS, "/api/v1/nodes"):
        live.watch(collection, partial(complete, live))
    return Bill(live, CLAIMS).so_far


def node_pool(name: str, policy: str, after: str, **spec: Json) -> Json:
    node_class = {"group": "karpenter.kwok.sh", "kind": "KWOKNodeClass", "name": "default"}
    return {
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodePool",
        "metadata": {"name": name},
        "spec": {
            "template": {"spec": {"nodeClassRef": node_class, "requirements": [ON_DEMAND]}},
            "disruption": {"consolidationPolicy": policy, "consolidateAfter": after},
            **spec,
        },
    }


def setup(*pools: Json, load: float = 1.0) -> Setup:
    scenario = {"cloud": {"catalog": "machines.csv"}, "karpenter": {"provisionDelay": f"{BOOT_S}s"}}
    files = {"machines.csv": CATALOG}
    return Setup(start, batch_job, (NODE_CLASS, *pools), scenario=scenario, files=files, load=load)


# Under more load the budget goes on empty nodes, and few pods are moved.
CONSOLIDATION = setup(node_pool("gpu", "WhenEmptyOrUnderutilized", "30s"), load=0.7)
SETUPS = {
    "karpenter": setup(node_pool("gpu", "WhenEmpty", "15s", limits={GPU: "96"})),
    "karpenter-consolidation": CONSOLIDATION,
    "karpenter-limit": setup(
        node_pool("gpu", "WhenEmptyOrUnderutilized", "10s", limits={GPU: "64"})
    ),
    "karpenter-volcano": under_volcano(CONSOLIDATION),
    # A NodePool's defaults.
    "karpenter-hour": replace(setup(node_pool("gpu", "WhenEmptyOrUnderutilized", "0s")), **HOUR),
    "karpenter-hour-5m": replace(setup(node_pool("gpu", "WhenEmptyOrUnderutilized", "5m")), **HOUR),
}
SNAPSHOTS = snapshots_from(start, quiet_s=2 * BOOT_S + 10)
