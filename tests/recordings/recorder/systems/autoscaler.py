"""Cluster Autoscaler with its kwok provider, under kube-scheduler. Needs `cluster-autoscaler`."""

import json
import re
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..api import Json, wait_until
from ..draws import HOUR, Finish, Setup, batch_job
from ..live import Live
from ..nodes import BOOT_S, MACHINES, TYPE_LABEL, Bill, patch, ready_condition, system_node
from ..snapshot import snapshots_from
from .volcano import under_volcano

MOST_NODES = {"gpu1": 8, "gpu4": 6, "gpu8": 8}
# The Scenario's keys are the flags. Every other flag that bears on decisions keeps its default.
SETTINGS = {
    "expander": "least-waste",
    "scaleDownUnneededTime": "20s",
    "scaleDownDelayAfterAdd": "20s",
}
GPU_LABEL = "k8s.amazonaws.com/accelerator"
PROVIDER = {
    "apiVersion": "v1alpha1",
    "readNodesFrom": "configmap",
    "configmap": {"name": "kwok-provider-templates"},
    "nodegroups": {"fromNodeLabelKey": TYPE_LABEL},
    "nodes": {
        "skipTaint": True,
        "gpuConfig": {"gpuLabelKey": GPU_LABEL, "availableGPUTypes": {"any": {}}},
    },
}


def template(name: str, most: int) -> Json:
    """The provider creates a copy at once, so a booting node has registered and is not ready."""
    capacity = MACHINES[name].capacity
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {
            "name": name,
            "labels": {"kubernetes.io/os": "linux", TYPE_LABEL: name, GPU_LABEL: "any"},
            "annotations": {"cluster-autoscaler.kwok.nodegroup/max-count": str(most)},
        },
        "spec": {"taints": [{"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}]},
        "status": {
            "capacity": capacity,
            "allocatable": capacity,
            "conditions": [ready_condition(False)],
        },
    }


def config_map(key: str, value: Json) -> Json:
    metadata = {"name": f"kwok-provider-{key}", "namespace": "default"}
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": metadata,
        "data": {key: json.dumps(value)},
    }


def boot(live: Live, change: str, node: Json) -> None:
    def make_ready() -> None:
        patch(live, node, "/status", {"status": {"conditions": [ready_condition(True)]}})
        patch(live, node, "", {"spec": {"taints": None}})

    if change == "ADDED":
        timer = threading.Timer(BOOT_S, make_ready)
        timer.daemon = True
        timer.start()


def flags_of(scenario: Json) -> list[str]:
    settings = scenario.get("clusterAutoscaler", {})
    return [f"--{re.sub('(?=[A-Z])', '-', key).lower()}={each}" for key, each in settings.items()]


def start(scenario: Json, live: Live, objects: list[Json], programs: Path) -> Finish:
    items = [template(pool["name"], pool["max"]) for pool in scenario["nodePools"]]
    templates = {"apiVersion": "v1", "kind": "List", "items": items}
    live.create_all(
        [
            *objects,
            system_node(),
            config_map("config", PROVIDER),
            config_map("templates", templates),
        ]
    )
    live.start_controller_manager()
    live.start_kube_scheduler()
    environment = [
        "env",
        "KWOK_PROVIDER_MODE=local",
        "POD_NAMESPACE=default",
        f"KUBECONFIG={live.kubeconfig}",
    ]
    plumbing = [
        "--cloud-provider=kwok",
        f"--kubeconfig={live.kubeconfig}",
        "--leader-elect=false",
        "-v=4",
    ]
    plumbing += ["--address=127.0.0.1:0", "--kube-client-qps=1000", "--kube-client-burst=1000"]
    live.spawn(
        "autoscaler",
        [*environment, str(programs / "cluster-autoscaler"), *plumbing, *flags_of(scenario)],
    )
    live.watch("/api/v1/nodes", partial(boot, live))
    wait_until(lambda: "Starting main loop" in live.log("autoscaler"), "its loop", seconds=180)
    return Bill(live, "/api/v1/nodes").so_far


def setup(settings: dict[str, str]) -> Setup:
    pools = [
        {
            "name": name,
            "min": 0,
            "max": most,
            "allocatable": MACHINES[name].capacity,
            "pricePerHour": MACHINES[name].price_per_hour,
            "provisionDelay": f"{BOOT_S}s",
        }
        for name, most in MOST_NODES.items()
    ]
    scenario = {
        "autoscaler": "cluster-autoscaler",
        "clusterAutoscaler": settings,
        "nodePools": pools,
    }
    return Setup(partial(start, scenario), batch_job, scenario=scenario, load=1.0, start_as=start)


SETUPS = {
    "autoscaler": setup(SETTINGS),
    "autoscaler-volcano": under_volcano(setup(SETTINGS)),
    "autoscaler-hour": replace(setup({"expander": "least-waste"}), **HOUR),
}
SNAPSHOTS = snapshots_from(SETUPS["autoscaler"].start, quiet_s=2 * BOOT_S + 10)
