"""scheduler-plugins' scheduler with Coscheduling. Needs `coscheduling` and `coscheduling-crds/`."""

import json
import time
from collections import defaultdict
from pathlib import Path

from ..api import Json
from ..draws import Draw, Setup, batch_job
from ..live import Live
from ..snapshot import snapshots_from

GROUP_LABEL = "scheduling.x-k8s.io/pod-group"
GROUPS = "/apis/scheduling.x-k8s.io/v1alpha1/namespaces/default/podgroups"
PLUGIN = {"enabled": [{"name": "Coscheduling"}]}
CONFIG = {
    "apiVersion": "kubescheduler.config.k8s.io/v1",
    "kind": "KubeSchedulerConfiguration",
    "profiles": [
        {
            "schedulerName": "default-scheduler",
            "plugins": {"multiPoint": PLUGIN, "queueSort": {**PLUGIN, "disabled": [{"name": "*"}]}},
        }
    ],
}


def job(draw: Draw) -> Json:
    manifest = batch_job(draw)
    manifest["spec"]["template"]["metadata"]["labels"][GROUP_LABEL] = draw.name
    return manifest


def pod_groups(draw: Draw) -> list[Json]:
    meta, spec = {"name": draw.name, "namespace": "default"}, {"minMember": draw.pods}
    return [
        {
            "apiVersion": "scheduling.x-k8s.io/v1alpha1",
            "kind": "PodGroup",
            "metadata": meta,
            "spec": spec,
        }
    ]


def keep_group_statuses(live: Live) -> None:
    """Stands in for the plugins' controller, as any change to a PodGroup wakes refused pods."""
    phases: dict[str, dict[str, str]] = defaultdict(dict)
    minimums: dict[str, int] = {}
    written: dict[str, Json] = {}

    def on_pod(change: str, pod: Json) -> None:
        name = pod["metadata"]["labels"][GROUP_LABEL]
        if name not in minimums:
            minimums[name] = live.call("GET", f"{GROUPS}/{name}")["spec"]["minMember"]
        phases[name][pod["metadata"]["uid"]] = pod["status"]["phase"]
        pods = list(phases[name].values())
        running, succeeded = pods.count("Running"), pods.count("Succeeded")
        counts = {"Finished": succeeded, "Running": running + succeeded, "Scheduling": len(pods)}
        phase = next(
            (phase for phase, count in counts.items() if count >= minimums[name]), "Pending"
        )
        status = {"phase": phase, "running": running, "succeeded": succeeded}
        if status != written.get(name):
            written[name] = status
            live.call("PATCH", f"{GROUPS}/{name}/status", {"status": status})

    live.watch("/api/v1/pods", on_pod)


def start(live: Live, objects: list[Json], programs: Path) -> None:
    live.install_crds(sorted((programs / "coscheduling-crds").glob("*.yaml")))
    config = next(each for each in objects if each["kind"] == CONFIG["kind"])
    live.create_all([each for each in objects if each is not config])
    live.start_controller_manager()
    # The stock rate limit stays: a gang that partly fits is retried as fast as the limit allows.
    client = {"kubeconfig": live.kubeconfig}
    file = live.directory / "coscheduling.json"
    file.write_text(
        json.dumps({**config, "leaderElection": {"leaderElect": False}, "clientConnection": client})
    )
    flags = [f"--config={file}", "--bind-address=127.0.0.1", "--secure-port=0", "-v=3"]
    live.spawn("coscheduling", [str(programs / "coscheduling"), *flags])
    keep_group_statuses(live)
    time.sleep(15)


SETUPS = {"coscheduling": Setup(start, job, (CONFIG,), pod_groups)}
SNAPSHOTS = snapshots_from(start, quiet_s=12)
