"""YuniKorn with batch Jobs. Needs `yunikorn`.

It listens on port 9080 of every interface, so give each run a network namespace of its own.
"""

import json
import time
from pathlib import Path

import yaml

from ..api import Json, wait_until
from ..draws import GPU, Draw, Setup, batch_job
from ..live import Live

TEAM_NODES = {"red": 3, "green": 3, "blue": 2}


def start(live: Live, objects: list[Json], programs: Path) -> None:
    live.create_all(objects)
    live.start_controller_manager()
    live.spawn(
        "yunikorn",
        ["env", f"KUBECONFIG={live.kubeconfig}", "NAMESPACE=default", str(programs / "yunikorn")],
    )

    def has_nodes() -> bool:
        live.check_programs()
        time.sleep(1)
        return any(
            each["reason"] == "NodeAccepted" for each in live.call("GET", "/api/v1/events")["items"]
        )

    wait_until(has_nodes, "YuniKorn", seconds=180)
    time.sleep(8)


def config_map(queues: list[Json]) -> Json:
    root = {"name": "root", "submitacl": "*", "queues": queues}
    partition = {"name": "default", "placementrules": [{"name": "provided"}], "queues": [root]}
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "yunikorn-configs", "namespace": "default"},
        "data": {"queues.yaml": yaml.safe_dump({"partitions": [partition]})},
    }


def team_queue(name: str, nodes: int) -> Json:
    guaranteed = {"vcore": str(48 * nodes), "memory": f"{320 * nodes}Gi", GPU: str(8 * nodes)}
    return {"name": name, "resources": {"guaranteed": guaranteed}}


def job(draw: Draw, queue: str) -> Json:
    """With the labels that the admission controller would add."""
    manifest = batch_job(draw, schedulerName="yunikorn")
    manifest["spec"]["template"]["metadata"]["labels"] |= {
        "applicationId": draw.name,
        "queue": f"root.{queue}",
    }
    return manifest


def gang(draw: Draw, queue: str, annotations: Json) -> Json:
    """Its placeholders lack the label `replay/job`, and so do not count as its pods."""
    manifest = job(draw, queue)
    if draw.pods > 1:
        groups = [{"name": "worker", "minMember": draw.pods, "minResource": draw.requests}]
        manifest["spec"]["template"]["metadata"]["annotations"] = {
            "yunikorn.apache.org/task-group-name": "worker",
            "yunikorn.apache.org/task-groups": json.dumps(groups),
            **annotations,
        }
    return manifest


TEAMS = config_map([team_queue(team, nodes) for team, nodes in TEAM_NODES.items()])
# With the default of 15 minutes, a replay would give up on gangs that block each other.
IMPATIENT = {"yunikorn.apache.org/schedulingPolicyParameters": "placeholderTimeoutInSeconds=180"}
SETUPS = {
    "yunikorn": Setup(start, lambda draw: gang(draw, "all", {}), (config_map([{"name": "all"}]),)),
    "yunikorn-queues": Setup(start, lambda draw: job(draw, draw.team), (TEAMS,), teams=True),
    "yunikorn-queues-gangs": Setup(
        start, lambda draw: gang(draw, draw.team, IMPATIENT), (TEAMS,), teams=True
    ),
}
