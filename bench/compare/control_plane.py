"""A throw-away etcd, API server and kube-scheduler on 127.0.0.1. No kubelet or controller runs."""

from __future__ import annotations

import http.client
import json
import secrets
import socket
import ssl
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

Json = dict[str, Any]

LOOPBACK = "127.0.0.1"


def wait_for(happened: Callable[[], bool], what: str, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not happened():
        if time.monotonic() > deadline:
            raise TimeoutError(f"no {what} within {seconds} s")
        time.sleep(0.1)


def free_ports(count: int) -> list[int]:
    servers = [socket.create_server((LOOPBACK, 0)) for _ in range(count)]
    ports = [server.getsockname()[1] for server in servers]
    for server in servers:
        server.close()
    return ports


class ControlPlane(ExitStack):
    """Its programs come from `programs`, keep their files in `folder` and end with it."""

    def __init__(self, programs: Path, folder: Path) -> None:
        super().__init__()
        self._programs = programs
        self._folder = folder
        self._token = secrets.token_hex(16)
        self._certificate = folder / "apiserver.crt"
        self._port, self._etcd_port, self._peer_port = free_ports(3)

    def log_of(self, program: str) -> Path:
        return self._folder / f"{program}.log"

    def start_api(self) -> None:
        etcd, peer = (f"http://{LOOPBACK}:{port}" for port in (self._etcd_port, self._peer_port))
        self._start("etcd", {
            "data-dir": self._folder / "etcd",
            "unsafe-no-fsync": "true",
            "listen-client-urls": etcd,
            "advertise-client-urls": etcd,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        })
        key = self._folder / "accounts.key"
        subprocess.run(["openssl", "genrsa", "-out", key], check=True, capture_output=True)
        self._start("kube-apiserver", {
            "bind-address": LOOPBACK,
            "advertise-address": LOOPBACK,
            "secure-port": self._port,
            "etcd-servers": etcd,
            "endpoint-reconciler-type": "none",
            "cert-dir": self._folder,
            "token-auth-file": self._write("tokens", f"{self._token},admin,admin,system:masters"),
            "anonymous-auth": "false",
            "enable-priority-and-fairness": "false",
            "service-cluster-ip-range": "10.96.0.0/24",
            "service-account-issuer": "muster",
            "service-account-key-file": key,
            "service-account-signing-key-file": key,
            # Each would wait for a controller.
            "disable-admission-plugins": "ServiceAccount,TaintNodesByCondition",
        })
        wait_for(self._is_serving, "API server", 120)

    def start_scheduler(self) -> int:
        """Returns its process id. Its client has no rate limit, and it listens on no port."""
        server = f"https://{LOOPBACK}:{self._port}"
        kubeconfig = self._write("kubeconfig", json.dumps({
            "clusters": [{"name": "it", "cluster": {
                "server": server, "certificate-authority": str(self._certificate)}}],
            "users": [{"name": "it", "user": {"token": self._token}}],
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
            "current-context": "it",
        }))
        config = self._write("scheduler.json", json.dumps({
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "leaderElection": {"leaderElect": False},
            "clientConnection": {"kubeconfig": str(kubeconfig), "qps": 100_000, "burst": 100_000},
        }))
        flags = {"config": config, "bind-address": LOOPBACK, "secure-port": 0, "v": 2}
        return self._start("kube-scheduler", flags)

    def create(self, path: str, objects: list[Json]) -> list[Json]:
        """Returns them as they are stored."""
        connection = self._connect()
        return [self._call(connection, "POST", path, json.dumps(each)) for each in objects]

    def _write(self, name: str, text: str) -> Path:
        (self._folder / name).write_text(text + "\n")
        return self._folder / name

    def _start(self, program: str, flags: Json) -> int:
        command = [str(self._programs / program), *(f"--{k}={v}" for k, v in flags.items())]
        log = self.enter_context(self.log_of(program).open("wb"))
        child = self.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
        self.callback(child.kill)
        return child.pid

    def _connect(self) -> http.client.HTTPSConnection:
        trust = ssl.create_default_context(cafile=self._certificate)
        return http.client.HTTPSConnection(LOOPBACK, self._port, context=trust, timeout=120)

    def _call(self, connection: http.client.HTTPSConnection, method: str, path: str,
              body: str | None = None) -> Json:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        answer: Json = json.load(response)
        if response.status >= 300:
            raise OSError(f"{method} {path}: {answer.get('message')}")
        return answer

    def _is_serving(self) -> bool:
        try:
            return bool(self._call(self._connect(), "GET", "/api/v1/namespaces/default"))
        except OSError:
            return False
