"""Records a real kubelet's admission decisions; admissions.md describes the output.

    numa-cluster up DIR --nodes 0
    numa-cluster exec DIR ./record-admissions OUT.jsonl FIRST_SEED LAST_SEED

Each seed gets a fresh node. Requests are aimed at what is free at that moment.
"""

import argparse
import copy
import json
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from random import Random

from numalab import devices, kubelet_state, random_node
from numalab.api import PODS, Cluster, Json
from numalab.image import BUSYBOX
from numalab.random_pod import RandomPod

ADMISSION_SETTINGS = (
    "cpuManagerPolicy",
    "cpuManagerPolicyOptions",
    "reservedSystemCPUs",
    "topologyManagerPolicy",
    "topologyManagerPolicyOptions",
    "topologyManagerScope",
    "memoryManagerPolicy",
    "reservedMemory",
    "systemReserved",
    "evictionHard",
    "featureGates",
)


class Sequence:
    """Random creations and deletions on one node."""

    def __init__(self, cluster: Cluster, node: str, rng: Random, focus: str) -> None:
        self.pod_level = focus.startswith("pod-level")
        self.cluster, self.node, self.rng, self.home = cluster, node, rng, cluster.state / node
        self.config = json.loads((self.home / "kubelet.json").read_text())
        self.zones = kubelet_state.topology(self.home)
        self.initial_memory = kubelet_state.memory_state(self.home)
        self.devices = devices.load(self.home)
        self.live: dict[str, dict[str, Json]] = {}  # pod -> container -> what it was given

    def record(self, decisions: int) -> Json:
        status = self.cluster.request("GET", f"/api/v1/nodes/{self.node}")["status"]
        steps: list[Json] = []
        rejections = 0
        for number in range(decisions):
            # Delete more readily after rejections, and when the node is simply full.
            while self.live and self.rng.random() < (
                0.75 if sum(self._free()["cpu"]) < 4 else min(0.6, 0.15 + 0.15 * rejections)
            ):
                name, rejections = self.rng.choice(sorted(self.live)), 0
                self.cluster.delete(f"{self.node}-{name}")
                del self.live[name]
                steps.append({"op": "delete", "name": name})
            steps.append(self._create(f"p{number}"))
            rejections = 0 if steps[-1]["admitted"] else rejections + 1
        return {
            "kubeletVersion": status["nodeInfo"]["kubeletVersion"],
            "kubeletConfig": {key: self.config[key] for key in ADMISSION_SETTINGS if key in self.config},
            "numaNodes": self.zones,
            "devices": self.devices,
            **{
                k: {r: q for r, q in status[k].items() if r != "ephemeral-storage"} for k in ("capacity", "allocatable")
            },
            "initialMemory": self.initial_memory,
            "steps": steps,
        }

    def _free(self) -> dict[str, list[int]]:
        """Roughly what each zone has left. Only used to aim requests."""
        held = [container for pod in self.live.values() for container in pod.values()]
        used = set(kubelet_state.cpu_ids(self.config["reservedSystemCPUs"])).union(*(c["cpus"] for c in held))
        free = {"cpu": [sum(cpu not in used for core in zone["cores"] for cpu in core) for zone in self.zones]}
        initial = [zone["free"] for zone in self.initial_memory] or [zone["capacity"] for zone in self.zones]
        for resource in initial[0]:
            if any(zone[resource] for zone in initial):
                free[resource] = [zone[resource] >> 20 for zone in initial]
        for block in (b for container in held for b in container["memory"] if b["size"]):
            size, left = block["size"] >> 20, free[block["type"]]
            for zone in block["numaAffinity"]:
                taken = min(size, left[zone])
                left[zone], size = left[zone] - taken, size - taken
        in_use = {device for c in held for ids in c.get("devices", {}).values() for device in ids}
        for device in self.devices:
            counts = free.setdefault(device["resource"], [0] * len(self.zones))
            for zone in device["numaNodes"] or [0]:
                counts[zone] += device["healthy"] and device["id"] not in in_use
        return free

    def _create(self, name: str) -> Json:
        threads = max(len(core) for zone in self.zones for core in zone["cores"])
        whole_cores = "full-pcpus-only" in self.config["cpuManagerPolicyOptions"]
        generator = RandomPod(self.rng, self._free(), threads if whole_cores else 1)
        pod = generator.spec_with_budget() if self.pod_level and self.rng.random() < 0.6 else generator.spec()
        full_name, gate = f"{self.node}-{name}", self.home / "gates" / name
        manifest = {"metadata": {"name": full_name}, "spec": self._gated(pod, gate)}
        created = self.cluster.request("POST", PODS, manifest)
        status = self.cluster.verdict(full_name)
        step: Json = {"op": "create", "name": name, "pod": pod, "qosClass": created["status"]["qosClass"]}
        if status["phase"] == "Failed":
            self.cluster.delete(full_name)
            return step | {"admitted": False, "reason": status["reason"], "message": status["message"]}
        uid, names = created["metadata"]["uid"], [c["name"] for c in pod["initContainers"] + pod["containers"]]
        self.live[name] = kubelet_state.assignments(self.home, uid, names)
        step |= {"admitted": True, "assigned": self.live[name]}
        # Starting a container frees the memory of the init containers before it, so these must run.
        if any(container.startswith("i") for container in names):
            gate.mkdir(parents=True)
            self.cluster.phase(full_name, "Running")
            step["assignedOnceRunning"] = self.live[name] = kubelet_state.assignments(self.home, uid, names)
        shared = kubelet_state.cpu_ids(kubelet_state.checkpoint(self.home, "cpu")["defaultCpuSet"])
        return step | {"after": {"sharedCpus": shared, "memory": kubelet_state.memory_state(self.home)}}

    def _gated(self, pod: Json, gate: Path) -> Json:
        """Until the gate directory exists the pod is admitted but cannot start."""
        spec = copy.deepcopy(pod) | {
            "nodeName": self.node,
            "automountServiceAccountToken": False,
            "terminationGracePeriodSeconds": 1,
            "volumes": [{"name": "gate", "hostPath": {"path": str(gate), "type": "Directory"}}],
        }
        for container in spec["initContainers"] + spec["containers"]:
            container.update(image=BUSYBOX, volumeMounts=[{"name": "gate", "mountPath": "/gate"}])
            if container["name"].startswith("i"):
                container["command"] = ["true"]
        return spec


def record(cluster: Cluster, seed: int, decisions: int, kubelet: str, focus: str) -> Json:
    node, rng = f"s{seed}", Random(seed)
    try:
        cluster.command("add-node", node, f"--kubelet={kubelet}", *random_node.options(seed, rng, focus))
        return {"seed": seed} | Sequence(cluster, node, rng, focus).record(decisions)
    finally:
        cluster.discard_node(node)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path, help="appended to, in order of completion")
    parser.add_argument("first_seed", type=int)
    parser.add_argument("last_seed", type=int)
    parser.add_argument("--decisions", type=int, default=40, help="per seed")
    parser.add_argument("--parallel", type=int, default=8, help="nodes at a time")
    parser.add_argument("--kubelet", action="append", help="the kubelet binary; repeat it to take turns")
    parser.add_argument("--focus", choices=random_node.FOCUSES, default="", help="narrows the nodes and pods")
    args = parser.parse_args()
    cluster, kubelets, failed = Cluster(), args.kubelet or ["kubelet"], False
    with ThreadPoolExecutor(args.parallel) as pool, args.output.open("a") as output:
        jobs = {
            pool.submit(record, cluster, seed, args.decisions, kubelets[seed % len(kubelets)], args.focus): seed
            for seed in range(args.first_seed, args.last_seed + 1)
        }
        for job in as_completed(jobs):
            if job.exception():
                failed = True
                print(f"seed {jobs[job]}: {job.exception()!r}", file=sys.stderr)
            else:
                print(json.dumps(job.result(), separators=(",", ":")), file=output, flush=True)
    sys.exit(failed)
