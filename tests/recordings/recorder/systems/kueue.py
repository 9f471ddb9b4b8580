"""Kueue in front of kube-scheduler, with batch Jobs. Needs `kueue` and `kueue-crds/`."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import yaml

from ..api import Json, wait_until
from ..draws import GPU, NODES, PRIORITIES, Draw, Setup, batch_job
from ..live import Live
from ..snapshot import Snapshots, create_in_order, delete_all

VERSION = "kueue.x-k8s.io/v1beta2"
CONFIGURATION: Json = {"apiVersion": f"config.{VERSION}", "kind": "Configuration"}
TEAM_NODES = {"red": 3, "green": 3, "blue": 2}


def lighten(file: Path, folder: Path) -> Path:
    """Copies a CRD without its old version and its schema of pods, which slow the API server."""
    crd = yaml.load(file.read_text(), yaml.CSafeLoader)
    (version,) = crd["spec"]["versions"] = [
        each for each in crd["spec"]["versions"] if each["storage"]
    ]
    if crd["spec"]["names"]["kind"] == "Workload":
        pod_sets = version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"][
            "podSets"
        ]
        opaque = {
            "type": "object",
            "x-kubernetes-preserve-unknown-fields": True,
            "x-kubernetes-map-type": "atomic",
        }
        pod_sets["items"]["properties"]["template"] = opaque
    (folder / file.name).write_text(json.dumps(crd))
    return folder / file.name


def start_manager(live: Live, configuration: Json, program: Path) -> None:
    """Kueue insists on certificates in /etc/kueue, so it gets an /etc of its own."""
    etc = live.directory / "etc"
    certificates = etc / "kueue/metrics/certs"
    if not certificates.exists():
        certificates.mkdir(parents=True)
        make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=k -keyout tls.key -out tls.crt"
        subprocess.run(make.split(), cwd=certificates, check=True, capture_output=True)
    file = live.directory / "kueue.json"
    settings = {
        "leaderElection": {"leaderElect": False},
        "internalCertManagement": {"enable": False},
        "featureGates": {"VisibilityOnDemand": False},
        "health": {"healthProbeBindAddress": "0"},
        "metrics": {"bindAddress": "0"},
        "webhook": {"host": "127.0.0.1", "certDir": str(certificates)},
        "clientConnection": {"qps": 1000, "burst": 1000},
        # As in the released manifests.
        "controller": {"groupKindConcurrency": {"Job.batch": 5, "Workload.kueue.x-k8s.io": 10}},
    }
    file.write_text(json.dumps({**configuration, **settings}))
    private = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        'mount --bind "$0" /etc && exec "$@"',
        str(etc),
    ]
    flags = [f"--config={file}", f"--kubeconfig={live.kubeconfig}", "--zap-log-level=2"]
    live.spawn("kueue", [*private, str(program), *flags])


def install_crds(live: Live, programs: Path) -> None:
    files = sorted((programs / "kueue-crds").glob("*.yaml"))
    live.install_crds(lighten(file, live.directory) for file in files)


def start(live: Live, objects: list[Json], programs: Path) -> None:
    install_crds(live, programs)
    (configuration,) = (each for each in objects if each["kind"] == "Configuration")
    live.create_all([each for each in objects if each is not configuration])
    live.start_controller_manager()
    live.start_kube_scheduler()
    start_manager(live, configuration, programs / "kueue")

    def queues_are_active() -> bool:
        live.check_programs()
        time.sleep(1)
        queues = live.call("GET", live.collection(VERSION, "LocalQueue"))["items"]
        return all(
            any(c["status"] == "True" for c in each.get("status", {}).get("conditions", []))
            for each in queues
        )

    wait_until(queues_are_active, "Kueue", seconds=180)
    time.sleep(5)


def kueue_object(kind: str, name: str, **fields: object) -> Json:
    return {"apiVersion": VERSION, "kind": kind, "metadata": {"name": name}, **fields}


def queue(name: str, nodes: int, **spec: object) -> list[Json]:
    quota = {"cpu": str(64 * nodes), "memory": f"{480 * nodes}Gi", GPU: str(8 * nodes)}
    flavor = {
        "name": "gpu",
        "resources": [{"name": key, "nominalQuota": value} for key, value in quota.items()],
    }
    groups = [{"coveredResources": list(quota), "flavors": [flavor]}]
    rules: Json = {
        "namespaceSelector": {},
        "queueingStrategy": "BestEffortFIFO",
        "resourceGroups": groups,
        **spec,
    }
    local = kueue_object("LocalQueue", name, spec={"clusterQueue": name})
    local["metadata"]["namespace"] = "default"
    return [kueue_object("ClusterQueue", name, spec=rules), local]


def job(draw: Draw, queue_name: str) -> Json:
    """Suspended, as by the webhook. Its pods' priority is low, so kube-scheduler never preempts."""
    manifest = batch_job(replace(draw, priority="low"))
    labels = {
        "kueue.x-k8s.io/queue-name": queue_name,
        "kueue.x-k8s.io/priority-class": draw.priority,
    }
    manifest["metadata"]["labels"] = labels
    manifest["spec"]["suspend"] = True
    return manifest


COMMON = (
    kueue_object("ResourceFlavor", "gpu"),
    *(
        kueue_object("WorkloadPriorityClass", name, value=value)
        for name, value in PRIORITIES.items()
    ),
)


def cohort(**configuration: Json) -> Setup:
    preemption = {"reclaimWithinCohort": "Any", "withinClusterQueue": "LowerPriority"}
    queues = [
        queue(team, nodes, cohortName="all", preemption=preemption)
        for team, nodes in TEAM_NODES.items()
    ]
    objects = (
        {**CONFIGURATION, **configuration},
        *COMMON,
        *(each for pair in queues for each in pair),
    )
    return Setup(start, lambda draw: job(draw, draw.team), objects, priorities=True, teams=True)


SETUPS = {
    "kueue": Setup(
        start, lambda draw: job(draw, "all"), (CONFIGURATION, *COMMON, *queue("all", NODES))
    ),
    "kueue-cohort": cohort(),
    "kueue-fair": cohort(
        fairSharing={
            "preemptionStrategies": ["LessThanOrEqualToFinalShare", "LessThanInitialShare"]
        }
    ),
}


def _is_true(manifest: Json, condition: str) -> bool:
    conditions = manifest.get("status", {}).get("conditions", [])
    return any(each["type"] == condition and each["status"] == "True" for each in conditions)


@contextmanager
def decide(live: Live, objects: list[Json], programs: Path) -> Iterator[None]:
    """The first flavor comes last. Every queue names it, so all become active in one step."""
    configuration, *others = objects
    flavor = next(each for each in others if each["kind"] == "ResourceFlavor")
    # Kueue is slow to start, so it stays while the Configuration does.
    if live.settings.get("kueue") != configuration:
        live.stop("kueue")
        start_manager(live, configuration, programs / "kueue")
        live.settings["kueue"] = configuration
    create_in_order(live, (each for each in others if each is not flavor))

    def has_seen_all() -> bool:
        live.check_programs()
        stored = live.items(VERSION, "ClusterQueue") + live.items(VERSION, "Workload")
        return all(each.get("status", {}).get("conditions") for each in stored)

    wait_until(has_seen_all, "Kueue")
    time.sleep(1)
    live.create(flavor)
    wait_until(
        lambda: all(_is_true(each, "Active") for each in live.items(VERSION, "ClusterQueue")),
        "the queues",
    )
    yield
    delete_all(live, reversed(others))
    time.sleep(1)


def evicted(live: Live) -> list[Json]:
    """The victims have no jobs, so they go for good instead of being queued again."""
    return [each for each in live.items(VERSION, "Workload") if _is_true(each, "Evicted")]


def outcome(live: Live, objects: list[Json]) -> Json:
    given = {each["metadata"]["name"] for each in objects if each["kind"] == "Workload"}
    stored = {each["metadata"]["name"]: each for each in live.items(VERSION, "Workload")}
    admitted = {
        name: {
            assignment["name"]: min(assignment["flavors"].values())
            for assignment in each["status"]["admission"]["podSetAssignments"]
        }
        for name, each in stored.items()
        if "admission" in each["status"]
    }
    return {"admitted": admitted, "evicted": sorted(given - stored.keys())}


SNAPSHOTS = Snapshots(decide, install_crds, outcome, quiet_s=3, tied_fields=(), evicted=evicted)
