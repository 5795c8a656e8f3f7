"""The API server, for programs that run under `numa-cluster exec`."""

import http.client
import json
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numalab.credentials import API_IP, admin_tls
from numalab.system import NUMA_CLUSTER, run

PODS = "/api/v1/namespaces/default/pods"
Json = dict[str, Any]


class Cluster:
    """Knows the default namespace's pods, kept current by a watch."""

    def __init__(self) -> None:
        if "KUBECONFIG" not in os.environ:
            raise SystemExit("run this under `numa-cluster exec STATE`")
        self.state = Path(os.environ["KUBECONFIG"]).parent
        self.pods: dict[str, Json] = {}
        self._tls = admin_tls(self.state)
        self._local = threading.local()
        self._changed = threading.Condition()
        version = self.request("GET", PODS)["metadata"]["resourceVersion"]
        threading.Thread(target=self._watch, args=[version], daemon=True).start()

    def command(self, name: str, *argv: object) -> str:
        return run(*NUMA_CLUSTER, name, self.state, *argv)

    def request(self, method: str, path: str, body: Json | None = None) -> Json:
        """The decoded answer, which is empty for 404."""
        if time.monotonic() > getattr(self._local, "fresh_until", 0):
            self._local.connection = self._connect()
        self._local.fresh_until = time.monotonic() + 30
        self._local.connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
        response = self._local.connection.getresponse()
        text = response.read()
        if response.status == 404:
            return {}
        if response.status >= 400:
            raise RuntimeError(text.decode())
        answer: Json = json.loads(text)
        return answer

    def until(self, name: str, condition: Callable[[Json], object], seconds: float = 180) -> Json:
        """Waits for a pod's status, which is empty while the pod does not exist."""

        def status() -> Json:
            return dict(self.pods.get(name, {}).get("status", {}))

        with self._changed:
            if not self._changed.wait_for(lambda: condition(status()), seconds):
                raise TimeoutError(name)
            return status()

    def verdict(self, name: str) -> Json:
        """Admission shows as containerStatuses and rejection as Failed; startTime comes with both."""
        return self.until(name, lambda status: "containerStatuses" in status or status.get("phase") == "Failed")

    def phase(self, name: str, *phases: str) -> Json:
        return self.until(name, lambda status: status.get("phase") in phases)

    def delete(self, name: str) -> None:
        """Graceful: the object goes only once the kubelet has finished with the pod."""
        self.request("DELETE", f"{PODS}/{name}")
        self.until(name, lambda status: not status)

    def discard_node(self, node: str) -> None:
        self.command("remove-node", node)
        self.request("DELETE", f"{PODS}?fieldSelector=spec.nodeName={node}&gracePeriodSeconds=0")

    def _connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(API_IP, context=self._tls)

    def _watch(self, version: str) -> None:
        while True:
            connection = self._connect()
            connection.request("GET", f"{PODS}?watch=1&resourceVersion={version}")
            for event in map(json.loads, connection.getresponse()):
                pod = event["object"]
                version = pod["metadata"]["resourceVersion"]
                with self._changed:
                    self.pods[pod["metadata"]["name"]] = {} if event["type"] == "DELETED" else pod
                    self._changed.notify_all()
