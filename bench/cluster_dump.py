#!/usr/bin/env python3
"""Writes a made-up cluster to standard output, as `kubectl get nodes,pods -A -o json` would."""

import argparse
import json
import sys

STARTED = "2026-03-02T09:00:00Z"
PODS_ON_A_NODE = 30


def uid(number):
    return f"{number:08x}-1c2d-4e5f-8a9b-{number * 7919:012x}"


def conditions(*kinds):
    return [{"lastProbeTime": None, "lastTransitionTime": STARTED, "status": "True", "type": kind}
            for kind in kinds]


def node(number):
    size = {"cpu": "64", "ephemeral-storage": "500Gi", "memory": "256Gi", "pods": "110"}
    labels = {"kubernetes.io/arch": "amd64", "kubernetes.io/hostname": f"node-{number}",
              "kubernetes.io/os": "linux", "node.kubernetes.io/instance-type": "m6i.16xlarge",
              "topology.kubernetes.io/zone": "us-east-1" + "abc"[number % 3]}
    return {"apiVersion": "v1", "kind": "Node",
            "metadata": {"creationTimestamp": STARTED, "labels": labels, "name": f"node-{number}",
                         "uid": uid(number)},
            "spec": {},
            "status": {"allocatable": size, "capacity": size, "conditions": conditions("Ready")}}


def bare_pod(number, replicas):
    app = f"app-{number // replicas}"
    owner = {"apiVersion": "apps/v1", "controller": True, "kind": "ReplicaSet", "name": app,
             "uid": uid(number // replicas)}
    size = {"cpu": f"{250 * (1 + number // replicas % 6)}m", "memory": "2Gi"}
    tolerations = [{"effect": "NoExecute", "key": f"node.kubernetes.io/{state}",
                    "operator": "Exists", "tolerationSeconds": 300}
                   for state in ("not-ready", "unreachable")]
    return {"apiVersion": "v1", "kind": "Pod",
            "metadata": {"creationTimestamp": STARTED,
                         "labels": {"app": app, "team": f"team-{number // replicas % 40}"},
                         "name": f"{app}-{number:x}", "namespace": f"team-{number // replicas % 40}",
                         "ownerReferences": [owner], "resourceVersion": str(number),
                         "uid": uid(number)},
            "spec": {"containers": [{"image": f"example.com/{app}:1.0", "name": "main",
                                     "resources": {"limits": size, "requests": size}}],
                     "nodeName": f"node-{number // PODS_ON_A_NODE}", "priority": 0,
                     "restartPolicy": "Always", "schedulerName": "default-scheduler",
                     "terminationGracePeriodSeconds": 30, "tolerations": tolerations},
            "status": {"phase": "Running", "startTime": STARTED}}


def full_pod(number, replicas):
    pod = bare_pod(number, replicas)
    container = pod["spec"]["containers"][0]
    probe = {"failureThreshold": 3, "httpGet": {"path": "/health", "port": 8080}, "periodSeconds": 10}
    container.update(
        args=["--port=8080", "--config=/etc/app/config.yaml"], imagePullPolicy="IfNotPresent",
        env=[{"name": f"SETTING_{index}", "value": uid(index)} for index in range(12)],
        livenessProbe=probe, readinessProbe=probe, terminationMessagePath="/dev/termination-log",
        ports=[{"containerPort": 8080, "name": "http", "protocol": "TCP"}],
        volumeMounts=[{"mountPath": "/etc/app", "name": "config", "readOnly": True}])
    token = {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}}
    pod["metadata"]["annotations"] = {"checksum/config": uid(number // replicas) * 2}
    pod["spec"].update(
        dnsPolicy="ClusterFirst", enableServiceLinks=True, serviceAccountName="default",
        volumes=[{"configMap": {"defaultMode": 420, "name": "config"}, "name": "config"},
                 {"name": f"kube-api-access-{number:x}", "projected": {"sources": [token]}}])
    address = f"10.{number >> 16}.{number >> 8 & 255}.{number & 255}"
    pod["status"].update(
        conditions=conditions("Initialized", "Ready", "ContainersReady", "PodScheduled"),
        containerStatuses=[{"containerID": "containerd://" + uid(number) * 2, "name": "main",
                            "image": container["image"], "ready": True, "restartCount": 0,
                            "state": {"running": {"startedAt": STARTED}}}],
        podIP=address, podIPs=[{"ip": address}], qosClass="Guaranteed")
    return pod


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=200)
    parser.add_argument("--replicas", type=int, default=10, help="pods with one owner")
    parser.add_argument("--bare", action="store_true", help="only what a scheduler reads of a pod")
    parser.add_argument("--compact", action="store_true", help="no indentation, as from the API")
    options = parser.parse_args()
    pod = bare_pod if options.bare else full_pod

    def text(item):
        if options.compact:
            return json.dumps(item, separators=(",", ":"))
        return "\n        " + json.dumps(item, indent=4).replace("\n", "\n        ")

    written = sys.stdout.write('{\n    "apiVersion": "v1",\n    "items": [')
    pods = 0
    while written < options.megabytes * 1e6:
        if pods % PODS_ON_A_NODE == 0:
            written += sys.stdout.write(("," if pods else "") + text(node(pods // PODS_ON_A_NODE)))
        written += sys.stdout.write("," + text(pod(pods, options.replicas)))
        pods += 1
    sys.stdout.write('\n    ],\n    "kind": "List"\n}\n')
    print(f"{pods} pods", file=sys.stderr)


if __name__ == "__main__":
    main()
