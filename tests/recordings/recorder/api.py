"""A small client of the Kubernetes API server on 127.0.0.1."""

from __future__ import annotations

import http.client
import json
import ssl
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HOST = "127.0.0.1"


class ApiError(RuntimeError):
    def __init__(self, status: int, text: str) -> None:
        super().__init__(f"HTTP {status}: {text}")
        self.status = status


def wait_until(ready: Callable[[], object], what: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.1)


class Api:
    """Safe to call from several threads, because each has a connection of its own."""

    def __init__(self, port: int, token: str, certificate: Path) -> None:
        self._port = port
        self._token = token
        self._certificate = certificate
        self._local = threading.local()
        self._resources: dict[tuple[str, str], Json] = {}

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        if not hasattr(self._local, "connection"):
            self._local.connection = self._connect()
        try:
            response = self._send(self._local.connection, method, path, body)
        except OSError:  # The server closes a connection that has been idle.
            response = self._send(self._local.connection, method, path, body)
        answer: Json = json.load(response)
        return answer

    def collection(self, api_version: str, kind: str, namespace: str | None = None) -> str:
        root = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
        if (api_version, kind) not in self._resources:
            for each in self.call("GET", root)["resources"]:
                if "/" not in each["name"]:
                    self._resources[api_version, each["kind"]] = each
        resource = self._resources[api_version, kind]
        scope = f"/namespaces/{namespace}" if namespace and resource["namespaced"] else ""
        return f"{root}{scope}/{resource['name']}"

    def path(self, manifest: Json) -> str:
        meta = manifest["metadata"]
        namespace = meta.get("namespace", "default")
        folder = self.collection(manifest["apiVersion"], manifest["kind"], namespace)
        return f"{folder}/{meta['name']}"

    def items(self, api_version: str, kind: str) -> list[Json]:
        """Every object of a kind, in all namespaces."""
        listed = self.call("GET", self.collection(api_version, kind))["items"]
        return [{"apiVersion": api_version, "kind": kind, **each} for each in listed]

    def create(self, manifest: Json) -> Json:
        """Only a Node keeps its status on creation, so any other object's is patched in."""
        folder = self.path(manifest).rpartition("/")[0]
        made = self.call("POST", f"{folder}?fieldValidation=Strict", manifest)
        if manifest.get("status") and manifest["kind"] != "Node":
            made = self.call(
                "PATCH", f"{self.path(manifest)}/status", {"status": manifest["status"]}
            )
        return made

    def watch(self, collection: str, on_change: Callable[[str, Json], None]) -> None:
        """Calls `on_change(type, object)` from a new thread, for each object and each change."""

        def follow() -> None:
            # Without a version, the watch fails unless the collection changes within three seconds.
            path = f"{collection}?watch=1&resourceVersion=0&timeoutSeconds=86400"
            try:
                for line in self._send(self._connect(), "GET", path, None):
                    event = json.loads(line)
                    on_change(event["type"], event["object"])
            except OSError:
                pass  # The API server has ended.

        threading.Thread(target=follow, daemon=True).start()

    def _connect(self) -> http.client.HTTPSConnection:
        trust = ssl.create_default_context(cafile=self._certificate)
        return http.client.HTTPSConnection(HOST, self._port, context=trust)

    def _send(
        self, connection: http.client.HTTPSConnection, method: str, path: str, body: Json | None
    ) -> http.client.HTTPResponse:
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": media}
        try:
            connection.request(method, path, json.dumps(body).encode() if body else None, headers)
            response = connection.getresponse()
        except OSError:
            connection.close()  # The next request reconnects.
            raise
        if response.status >= 300:
            raise ApiError(response.status, response.read().decode())
        return response
