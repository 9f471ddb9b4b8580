"""Spark-shaped jobs, and stand-ins for the Spark operator and for each job's driver.

A SparkApplication gets a PodGroup and a driver pod. Once the driver runs, it creates its executors
in batches. The timers and the ratio are Spark's defaults.
"""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, dataclass, replace

from .api import ApiError, Json, wait_until
from .draws import Draw
from .kubelet import JOB_LABEL, Job
from .live import Live

API_GROUP, API_VERSION = "sparkoperator.k8s.io", "v1beta2"
BATCH_SIZE, BATCH_DELAY_S = 10, 1.0
REGISTERED_RATIO, REGISTERED_WAIT_S = 0.8, 30.0
DRIVER_CORES = 2
# A node's cores are a multiple of only one of these, so some executors wait for a node.
EXECUTOR_CORES = {"red": 4, "green": 6, "blue": 14}
CORES_FOR_A_GPU = 7
GIB_FOR_A_CORE, OVERHEAD_GIB = 5, 1
ROLE_LABEL = "spark-role"

CRD: Json = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {
        "name": f"sparkapplications.{API_GROUP}",
        "annotations": {"api-approved.kubernetes.io": "unapproved, a stand-in"},
    },
    "spec": {
        "group": API_GROUP,
        "scope": "Namespaced",
        "names": {"kind": "SparkApplication", "plural": "sparkapplications"},
        "versions": [
            {
                "name": API_VERSION,
                "served": True,
                "storage": True,
                "schema": {
                    "openAPIV3Schema": {
                        "type": "object",
                        "x-kubernetes-preserve-unknown-fields": True,
                    }
                },
            }
        ],
    },
}


@dataclass(frozen=True)
class SparkDraw(Draw):
    """`pods` counts the executors."""

    @property
    def size_class(self) -> str:
        return "several batches" if self.pods > BATCH_SIZE else "one batch"


def as_spark(draw: Draw) -> Draw:
    executors = round(CORES_FOR_A_GPU * draw.pods * draw.gpus / EXECUTOR_CORES[draw.team])
    return SparkDraw(*astuple(replace(draw, pods=max(1, executors), gpus=0)))


def _gib(cores: int) -> int:
    return GIB_FOR_A_CORE * cores + OVERHEAD_GIB


def application(draw: Draw, scheduler: str) -> Json:
    """Its `minResources` are the driver's and all the executors'."""

    def role(cores: int) -> Json:
        heap = f"{GIB_FOR_A_CORE * cores}g"
        return {"cores": cores, "memory": heap, "memoryOverhead": f"{OVERHEAD_GIB}g"}

    each = EXECUTOR_CORES[draw.team]
    minimum = {
        "cpu": str(DRIVER_CORES + draw.pods * each),
        "memory": f"{_gib(DRIVER_CORES) + draw.pods * _gib(each)}Gi",
    }
    return {
        "apiVersion": f"{API_GROUP}/{API_VERSION}",
        "kind": "SparkApplication",
        "metadata": {"name": draw.name, "namespace": "default"},
        "spec": {
            "type": "Scala",
            "batchScheduler": scheduler,
            "batchSchedulerOptions": {"resources": minimum},
            "driver": role(DRIVER_CORES),
            "executor": {**role(each), "instances": draw.pods},
        },
    }


@dataclass
class SparkJob(Job):
    """Advances in proportion to its running executors, of which `pods` take `runtime`.

    Work begins with most of them, or after a wait with any. The driver succeeds when it is done.
    """

    executors: int = 0
    # The executor-seconds of work that were done by `paced_from`.
    work_done: float = 0
    paced_from: float = math.inf

    def start_pod(self, pod: Json, now: float) -> None:
        self.bound += 1
        if pod["metadata"]["labels"][ROLE_LABEL] == "driver":
            self.running[pod["metadata"]["uid"]] = pod
            self.paced_from = now + REGISTERED_WAIT_S
            return
        if self.is_complete():
            return
        self.work_done += self.executors * max(0, now - self.paced_from)
        self.executors += 1
        if now > self.paced_from or self.executors >= math.ceil(REGISTERED_RATIO * self.pods):
            self.paced_from = now
        self.started = min(self.started or math.inf, self.paced_from)
        left = (self.runtime * self.pods - self.work_done) / self.executors
        self.due = dict.fromkeys(self.running, self.paced_from + left)

    def is_complete(self) -> bool:
        return self.succeeded > 0


class SparkOperator:
    """`group_of` gives an application's PodGroup, which its pods name under `group_key`."""

    def __init__(self, live: Live, group_of: Callable[[Json], Json], group_key: str) -> None:
        self._live = live
        self._group_of = group_of
        self._group_key = group_key
        self._applications: dict[str, Json] = {}
        self._driver_phases: dict[str, str] = {}

    def start(self) -> None:
        """Requires that `CRD` is installed."""
        applications = f"/apis/{API_GROUP}/{API_VERSION}/sparkapplications"

        # The API server refuses a watch until a first request has filled its cache.
        def is_served() -> bool:
            with suppress(ApiError):
                return bool(self._live.call("GET", applications))
            return False

        wait_until(is_served, "SparkApplications")
        time.sleep(2)
        self._live.watch(applications, self._on_application)
        self._live.watch("/api/v1/pods", self._on_pod)

    def _pod(self, job: str, role: str, name: str) -> Json:
        spec = self._applications[job]["spec"]
        cores = spec[role]["cores"]
        requests = {"cpu": str(cores), "memory": f"{_gib(cores)}Gi"}
        return {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "name": f"{job}-{name}",
                "labels": {JOB_LABEL: job, ROLE_LABEL: role},
                "annotations": {self._group_key: job},
            },
            "spec": {
                "schedulerName": spec["batchScheduler"],
                "restartPolicy": "Never",
                "containers": [
                    {"name": "spark", "image": "none", "resources": {"requests": requests}}
                ],
            },
        }

    def _on_application(self, change: str, manifest: Json) -> None:
        if change == "ADDED":
            job = manifest["metadata"]["name"]
            self._applications[job] = manifest
            self._live.create_all([self._group_of(manifest), self._pod(job, "driver", "driver")])

    def _on_pod(self, change: str, pod: Json) -> None:
        labels, phase = pod["metadata"]["labels"], pod["status"]["phase"]
        job = labels[JOB_LABEL]
        if labels[ROLE_LABEL] != "driver" or self._driver_phases.get(job) == phase:
            return
        self._driver_phases[job] = phase
        step = {"Running": self._create_executors, "Succeeded": self._clean_up}.get(phase)
        if step:
            threading.Thread(target=step, args=[job], daemon=True).start()

    def _create_executors(self, job: str) -> None:
        began = time.monotonic()
        for index in range(self._applications[job]["spec"]["executor"]["instances"]):
            time.sleep(max(0, began + index // BATCH_SIZE * BATCH_DELAY_S - time.monotonic()))
            self._live.create(self._pod(job, "executor", f"exec-{index + 1}"))

    def _clean_up(self, job: str) -> None:
        """The driver deletes its executors, and the operator deletes the PodGroup."""
        executors = f"labelSelector={JOB_LABEL}%3D{job},{ROLE_LABEL}%3Dexecutor"
        pods = f"/api/v1/namespaces/default/pods?{executors}"
        with suppress(OSError, ApiError):  # The cluster ends with the last job.
            self._live.call("DELETE", pods, {"gracePeriodSeconds": 0})
            self._live.call("DELETE", self._live.path(self._group_of(self._applications[job])))
