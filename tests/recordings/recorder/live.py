"""A throw-away control plane on 127.0.0.1, and the programs that run beside it.

There is no kubelet: nodes are API objects only, and a status stays as it was written.
"""

from __future__ import annotations

import json
import secrets
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml

from .api import HOST, Api, ApiError, Json, wait_until

# The API server's port. etcd takes the two after it.
PORT = 24000


class Live(Api):
    def __init__(self, directory: Path, token: str) -> None:
        super().__init__(PORT, token, directory / "apiserver.crt")
        self.directory = directory
        self.kubeconfig = str(directory / "kubeconfig")
        # For a system to note what each of its programs was started with.
        self.settings: dict[str, Json] = {}
        self._children: dict[str, subprocess.Popen[bytes]] = {}

    def spawn(self, name: str, command: Sequence[str]) -> None:
        """Runs a program until `stop`, or until the cluster ends. Its output goes to NAME.log."""
        with (self.directory / f"{name}.log").open("wb") as log:
            self._children[name] = subprocess.Popen(command, stdout=log, stderr=subprocess.STDOUT)

    def stop(self, name: str) -> None:
        if child := self._children.pop(name, None):
            child.kill()  # All state is disposable, so a graceful stop would only cost time.
            child.wait()

    def stop_all(self) -> None:
        for name in reversed(list(self._children)):
            self.stop(name)

    def log(self, name: str) -> str:
        return (self.directory / f"{name}.log").read_text(errors="replace")

    def check_programs(self) -> None:
        for name, child in self._children.items():
            if child.poll() is not None:
                raise RuntimeError(f"{name} stopped:\n{self.log(name)[-3000:]}")

    def install_crds(self, files: Iterable[Path]) -> None:
        for file in files:
            for manifest in yaml.load_all(file.read_text(), yaml.CSafeLoader):
                if manifest and manifest["kind"] == "CustomResourceDefinition":
                    manifest["spec"].pop("conversion", None)  # No webhook is served.
                    self.call("POST", self.path(manifest).rpartition("/")[0], manifest)
        time.sleep(6)  # The API server delays writes to a freshly established CRD.

    def create_all(self, objects: Iterable[Json]) -> None:
        for each in objects:
            self.create(each)

    def start_kube_scheduler(self, verbosity: int = 2) -> None:
        """The scheduler listens on no port, and its client has no rate limit."""
        config = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "leaderElection": {"leaderElect": False},
            "clientConnection": {"kubeconfig": self.kubeconfig, "qps": 100_000, "burst": 100_000},
        }
        file = self.directory / "scheduler.json"
        file.write_text(json.dumps(config))
        flags = [f"--config={file}", f"--bind-address={HOST}", "--secure-port=0", f"-v={verbosity}"]
        self.spawn("scheduler", ["kube-scheduler", *flags])

    def start_controller_manager(self, controllers: str = "job,garbagecollector,podgc") -> None:
        flags = ["--leader-elect=false", f"--bind-address={HOST}", "--secure-port=0"]
        flags += [f"--controllers={controllers}", f"--kubeconfig={self.kubeconfig}"]
        flags += ["--kube-api-qps=1000", "--kube-api-burst=1000"]
        self.spawn("kube-controller-manager", ["kube-controller-manager", *flags])


def _write_credentials(live: Live, token: str) -> None:
    key = str(live.directory / "accounts.key")
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
    (live.directory / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    certificate = str(live.directory / "apiserver.crt")
    server = {"server": f"https://{HOST}:{PORT}", "certificate-authority": certificate}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "local",
        "clusters": [{"name": "local", "cluster": server}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
    }
    Path(live.kubeconfig).write_text(json.dumps(kubeconfig))


def _start_api_server(live: Live) -> None:
    client, peer = (f"http://{HOST}:{PORT + offset}" for offset in (1, 2))
    etcd = [f"--data-dir={live.directory / 'etcd'}", "--unsafe-no-fsync"]
    etcd += [f"--listen-client-urls={client}", f"--advertise-client-urls={client}"]
    etcd += [f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}"]
    live.spawn("etcd", ["etcd", *etcd, f"--initial-cluster=default={peer}"])
    key = live.directory / "accounts.key"
    flags = [
        f"--bind-address={HOST}",
        f"--advertise-address={HOST}",
        f"--secure-port={PORT}",
        f"--etcd-servers={client}",
        "--endpoint-reconciler-type=none",
        f"--cert-dir={live.directory}",
        f"--token-auth-file={live.directory / 'tokens.csv'}",
        "--anonymous-auth=false",
        "--enable-priority-and-fairness=false",
        "--service-cluster-ip-range=10.96.0.0/24",
        "--service-account-issuer=muster",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        # Both wait for controllers that do not run here: one for each namespace's default
        # account, and the other for the not-ready taint of a new node to be lifted.
        "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
    ]
    live.spawn("kube-apiserver", ["kube-apiserver", *flags])

    def is_serving() -> bool:
        live.check_programs()
        try:
            return bool(live.call("GET", "/api/v1/namespaces/default"))
        except (OSError, ApiError):
            return False

    wait_until(is_serving, "the API server", seconds=120)


@contextmanager
def live_cluster(logs: Path | None) -> Iterator[Live]:
    """Copies the programs' logs to the folder `logs` when the cluster ends."""
    with tempfile.TemporaryDirectory(prefix="muster-kube-") as directory:
        token = secrets.token_hex(16)
        live = Live(Path(directory), token)
        try:
            _write_credentials(live, token)
            _start_api_server(live)
            yield live
        finally:
            live.stop_all()
            if logs:
                logs.mkdir(parents=True, exist_ok=True)
                for log in live.directory.glob("*.log"):
                    shutil.copy(log, logs)


def key_of(manifest: Json) -> str:
    meta = manifest["metadata"]
    return f"{meta.get('namespace', 'default')}/{meta['name']}"
