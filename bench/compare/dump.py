"""A cluster dump as `kubectl get nodes,pods -A -o json` prints one."""

from __future__ import annotations

import json
import random
from pathlib import Path

from baseline import NODES, node, pod
from control_plane import Json

CREATED = "2026-01-05T09:00:00Z"


def running_pod(draw: random.Random, index: int) -> Json:
    """One of a Job's eight pods, with the fields that an API server and a kubelet add."""
    made = pod(random.Random(index // 8), 1)
    job = f"job-{index // 8:05}"
    made["metadata"] |= {
        "name": f"{job}-{index % 8}", "uid": f"{draw.getrandbits(128):032x}",
        "creationTimestamp": CREATED, "resourceVersion": str(index),
        "ownerReferences": [{"apiVersion": "batch/v1", "kind": "Job", "name": job,
                             "controller": True, "uid": job}]}
    made["metadata"]["labels"]["job-name"] = job
    made["spec"]["containers"][0] |= {
        "args": ["run", "--shard", str(index % 8)], "imagePullPolicy": "IfNotPresent",
        "env": [{"name": f"SETTING_{each}", "value": f"{draw.getrandbits(64):x}"}
                for each in range(8)],
        "volumeMounts": [{"name": "token", "mountPath": "/var/run/secrets", "readOnly": True}]}
    made["spec"] |= {
        "nodeName": f"node-{index % NODES:05}", "schedulerName": "default-scheduler",
        "priority": 0, "restartPolicy": "Never", "terminationGracePeriodSeconds": 30,
        "tolerations": [{"key": f"node.kubernetes.io/{each}", "operator": "Exists",
                         "effect": "NoExecute", "tolerationSeconds": 300}
                        for each in ("not-ready", "unreachable")],
        "volumes": [{"name": "token", "projected": {"sources": [
            {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}}]}}]}
    made["status"] = {
        "phase": "Running", "startTime": CREATED, "qosClass": "Burstable",
        "conditions": [{"type": each, "status": "True", "lastTransitionTime": CREATED}
                       for each in ("Initialized", "Ready", "ContainersReady", "PodScheduled")],
        "containerStatuses": [{"name": "main", "ready": True, "restartCount": 0,
                               "containerID": f"containerd://{draw.getrandbits(256):064x}",
                               "state": {"running": {"startedAt": CREATED}}}]}
    return made


def write_dump(path: Path, megabytes: int) -> Path:
    draw = random.Random(1)
    items = [node(draw, each) for each in range(NODES)]
    size_of_pod = len(json.dumps({"items": [running_pod(draw, 0)]}, indent=4))
    pods = (megabytes * 1_000_000 - len(json.dumps({"items": items}, indent=4))) // size_of_pod
    items += [running_pod(draw, each) for each in range(pods * 101 // 100)]
    path.write_text(json.dumps({"apiVersion": "v1", "items": items, "kind": "List"}, indent=4))
    return path
