"""A node to experiment on."""

import contextlib
import os
import time
from collections.abc import Iterator

from numalab import kubelet_state
from numalab.api import PODS, Cluster, Json
from numalab.image import BUSYBOX

Cpus = int | str | list[int]


class Bench:
    def __init__(self, kubelet: str) -> None:
        self.cluster, self.kubelet, self.name = Cluster(), kubelet, f"x{os.getpid()}"
        self.home = self.cluster.state / self.name

    @contextlib.contextmanager
    def node(self, *options: str) -> Iterator[None]:
        """By default 14 free CPUs in zone 0 and 16 in zone 1."""
        self.cluster.command("add-node", self.name, f"--kubelet={self.kubelet}", *options)
        try:
            info = self.cluster.request("GET", f"/api/v1/nodes/{self.name}")["status"]["nodeInfo"]
            print("#", info["kubeletVersion"], *options)
            yield
        finally:
            self.cluster.discard_node(self.name)
            time.sleep(1)

    def manifest(self, name: str, cpus: Cpus, memory: str = "1Gi", script: str = "", **spec: object) -> Json:
        """A list of CPU counts makes one container for each."""
        command = {"command": ["sh", "-c", script]} if script else {}
        counts: list[object] = list(cpus) if isinstance(cpus, list) else [cpus]
        containers = [
            {"name": f"c{i}", "image": BUSYBOX, "resources": {"limits": {"cpu": str(cpu), "memory": memory}}, **command}
            for i, cpu in enumerate(counts)
        ]
        full_spec = {"nodeName": self.name, "containers": containers, **spec}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": full_spec}

    def create(self, name: str, cpus: Cpus, memory: str = "1Gi", script: str = "", **spec: object) -> str:
        self.cluster.request("POST", PODS, self.manifest(f"{self.name}-{name}", cpus, memory, script, **spec))
        return f"{self.name}-{name}"

    def verdict(self, pod: str) -> str:
        return str(self.cluster.verdict(pod).get("reason", "admitted"))

    def control_kubelet(self, action: str) -> None:
        self.cluster.command("service", self.name, "kubelet", action)

    def kubelet_log(self) -> str:
        return (self.home / "kubelet.log").read_text()

    def processes(self) -> str:
        return self.cluster.command("node-exec", self.name, "ps", "axww")

    def listed(self) -> dict[str, int]:
        return kubelet_state.listed_cpus(self.home)

    def cpu_checkpoint(self) -> list[Json]:
        return list(kubelet_state.checkpoint(self.home, "cpu").get("entries", {}).values())
