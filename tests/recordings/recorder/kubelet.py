"""Stands in for the kubelets and the jobs' own code, and notes what happens to each job.

A bound pod runs at once and a deleted one goes at once. The pods of a gang end together, `runtime`
after the last of them starts, and a loss sets that clock back to zero. Other pods each end
`runtime` after their own start.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from .api import ApiError, Json
from .live import Live

JOB_LABEL = "replay/job"


@dataclass
class Job:
    pods: int
    runtime: float
    is_gang: bool
    is_loss: Callable[[Json], bool] = lambda pod: True
    submitted: float | None = None
    started: float | None = None
    ended: float | None = None
    bound: int = 0
    lost: int = 0
    succeeded: int = 0
    running: dict[str, Json] = field(default_factory=dict)
    due: dict[str, float] = field(default_factory=dict)

    def start_pod(self, pod: Json, now: float) -> None:
        uid = pod["metadata"]["uid"]
        self.bound += 1
        self.running[uid] = pod
        if self.is_gang and len(self.running) < self.pods:
            return
        self.due.update(dict.fromkeys(self.running if self.is_gang else [uid], now + self.runtime))
        if self.started is None:
            self.started = now

    def is_complete(self) -> bool:
        return self.succeeded == self.pods

    def record(self) -> Json:
        times = {
            "submitted": self.submitted,
            "started": self.started,
            "ended": self.ended,
            "runtime": self.runtime,
        }
        return {
            **{k: v if v is None else round(v, 2) for k, v in times.items()},
            "bound": self.bound,
            "lost": self.lost,
        }


def _status(pod: Json, phase: str) -> Json:
    stamp = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    runs = phase == "Running"
    state: Json = (
        {"running": {"startedAt": stamp}}
        if runs
        else {"terminated": {"exitCode": 0, "finishedAt": stamp}}
    )
    containers = [
        {
            "name": each["name"],
            "image": each["image"],
            "imageID": "",
            "ready": runs,
            "restartCount": 0,
            "state": state,
        }
        for each in pod["spec"]["containers"]
    ]
    conditions = [
        {"type": kind, "status": str(holds), "lastTransitionTime": stamp}
        for kind, holds in (
            ("PodScheduled", True),
            ("Initialized", True),
            ("ContainersReady", runs),
            ("Ready", runs),
        )
    ]
    began = {"startTime": stamp} if runs else {}
    return {
        "status": {
            "phase": phase,
            "conditions": conditions,
            "containerStatuses": containers,
            **began,
        }
    }


def _send(live: Live, method: str, pod: Json, suffix: str, body: Json) -> None:
    if method == "PATCH":  # Some controllers give a pod's replacement the same name.
        body = {**body, "metadata": {"uid": pod["metadata"]["uid"]}}
    try:
        live.call(method, live.path(pod) + suffix, body)
    except ApiError as error:
        # The pod has gone, or another has its name.
        if error.status not in (404, 409) and "metadata.uid" not in str(error):
            raise


def run_pod(live: Live, pod: Json) -> None:
    _send(live, "PATCH", pod, "/status", _status(pod, "Running"))


def finish_pod(live: Live, pod: Json) -> None:
    _send(live, "PATCH", pod, "/status", _status(pod, "Succeeded"))


def remove_pod(live: Live, pod: Json) -> None:
    """Completes the graceful deletion of a pod."""
    if pod["metadata"].get("deletionGracePeriodSeconds"):
        if pod["status"]["phase"] not in ("Succeeded", "Failed"):
            _send(live, "PATCH", pod, "/status", {"status": {"phase": "Failed"}})
        options = {"gracePeriodSeconds": 0, "preconditions": {"uid": pod["metadata"]["uid"]}}
        _send(live, "DELETE", pod, "", options)


class Kubelet:
    def __init__(self, live: Live, jobs: dict[str, Job]) -> None:
        self.jobs = jobs
        self._live = live
        self._lock = threading.Lock()
        self._started: set[str] = set()
        self._zero = time.monotonic()
        live.watch("/api/v1/pods", self._on_pod)

    def now(self) -> float:
        return time.monotonic() - self._zero

    def end_due_pods(self) -> None:
        with self._lock:
            for job in self.jobs.values():
                for uid in [uid for uid, due in job.due.items() if due <= self.now()]:
                    del job.due[uid]
                    pod = job.running.pop(uid)
                    finish_pod(self._live, pod)
                    job.succeeded += 1
                    if job.is_complete():
                        job.ended = self.now()

    def _on_pod(self, change: str, pod: Json) -> None:
        meta = pod["metadata"]
        job = self.jobs.get(meta.get("labels", {}).get(JOB_LABEL, ""))
        with self._lock:
            if change == "DELETED" or "deletionTimestamp" in meta:
                if job and meta["uid"] in job.running:
                    job.lost += job.is_loss(pod)
                    self._lose(job, meta["uid"])
                if change != "DELETED":
                    remove_pod(self._live, pod)
            elif pod["spec"].get("nodeName") and meta["uid"] not in self._started:
                self._started.add(meta["uid"])
                run_pod(self._live, pod)
                if job:
                    job.start_pod(pod, self.now())

    @staticmethod
    def _lose(job: Job, uid: str) -> None:
        del job.running[uid]
        job.due = (
            {} if job.is_gang else {other: due for other, due in job.due.items() if other != uid}
        )
