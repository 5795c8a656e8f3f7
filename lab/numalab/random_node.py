"""Seeded `add-node` options that cover many shapes of machine and kubelet."""

import json
from collections.abc import Iterable
from random import Random

from numalab.api import Json

POLICIES = ["single-numa-node", "restricted", "best-effort", "none", "single-numa-node", "best-effort", "restricted"]
FOCUSES = ["best-effort", "align-by-socket", "pod-level", "pod-level-managers"]


def options(seed: int, rng: Random, focus: str) -> list[str]:
    zones, threads, even = rng.choice([1, 2, 2, 2, 2, 3, 4, 4, 4, 6]), rng.choice([2, 2, 2, 1]), rng.random() < 0.4
    if focus in ("best-effort", "align-by-socket"):
        zones = rng.choice([2, 3, 4, 4])

    def per_zone(*values: int) -> list[int]:
        return [rng.choice(values)] * zones if even else [rng.choice(values) for _ in range(zones)]

    cores = per_zone(3, 4, 6, 8)
    if zones > 2 and rng.random() < 0.3:
        cores[rng.randrange(zones)] = 0
    chosen: Json = {
        "numa": zones,
        "numa-per-socket": rng.choice([1, 1, 2]),
        "cores": _joined(cores),
        "threads": threads,
        "memory-gib": _joined(per_zone(8, 12, 16)),
        "hugepages": _joined(per_zone(0, 256, 512)),
        "reserved-cpus": _joined(_reserved_cpus(rng, sum(cores), threads)),
        "policy": POLICIES[seed % len(POLICIES)],
        "scope": ["pod", "container"][seed % 2],
        "cpu-policy": "none" if rng.random() < 0.12 else "static",
        "memory-policy": rng.choice(["Static", "Static", "Static", "None"]),
    }
    # The kubelet tries every combination of every resource's hints, which on six zones allows only a few resources.
    many_resources = zones <= 4
    if many_resources and rng.random() < 0.5:
        chosen["hugepages-1g"] = _joined(per_zone(0, 2, 4))
    reserved = {0: "512Mi", 1: "512Mi"} if zones > 1 and rng.random() < 0.5 else {0: "1Gi"}
    config: Json = {"reservedMemory": [{"numaNode": n, "limits": {"memory": size}} for n, size in reserved.items()]}
    if zones > 2 and rng.random() < 0.4:
        config["topologyManagerPolicyOptions"] = {"prefer-closest-numa-nodes": "true"}
        apart = {(a, b): rng.choice([12, 21, 32]) for a in range(zones) for b in range(a)}
        chosen["distances"] = _joined(apart.get((max(a, b), min(a, b)), 10) for a in range(zones) for b in range(zones))
    whole_cores = ["--full-pcpus-only"] if chosen["cpu-policy"] == "static" and rng.random() < 0.4 else []
    devices = _devices(rng, zones) if many_resources else []
    if focus == "best-effort":
        chosen |= {"policy": "best-effort", "memory-policy": "Static"}
    elif focus == "align-by-socket":
        chosen |= {"policy": rng.choice(["restricted", "best-effort"]), "cpu-policy": "static", "numa-per-socket": 2}
        config["featureGates"] = {"CPUManagerPolicyAlphaOptions": True}
        config["cpuManagerPolicyOptions"] = {o.removeprefix("--"): "true" for o in ["align-by-socket", *whole_cores]}
    elif focus == "pod-level-managers":
        config["featureGates"] = {"PodLevelResourceManagers": True}
    chosen["kubelet-config"] = json.dumps(config)
    return [f"--{name}={value}" for name, value in chosen.items()] + whole_cores + devices


def _reserved_cpus(rng: Random, cores: int, threads: int) -> list[int]:
    def whole(*ids: int) -> list[int]:
        return [core + thread * cores for core in ids for thread in range(threads)]

    return sorted(rng.choice([whole(0), whole(0), whole(0, 1), whole(0, cores - 1), whole(cores - 1), [0], [0, 1]]))


def _devices(rng: Random, zones: int) -> list[str]:
    arguments, ids = [], []
    for name in ["gpu", "vf"][: rng.choice([0, 1, 1, 2, 2])]:
        groups = [(str(zone), rng.choice([0, 2, 2, 4, 4])) for zone in range(zones)]
        if rng.random() < 0.2 or not any(count for _, count in groups):
            groups.append(("none", 2))
        if zones > 1 and rng.random() < 0.15:
            groups.append(("0+1", 2))
        if rng.random() < 0.1:
            groups = [("none", 6)]
        arguments.append(f"--devices=example.com/{name}=" + ",".join(f"{where}:{count}" for where, count in groups))
        ids += [f"{name}-{number}" for number in range(sum(count for _, count in groups))]
    if ids and rng.random() < 0.4:
        arguments.append("--unhealthy=" + ",".join(rng.sample(ids, rng.randint(1, 2))))
    return arguments


def _joined(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers))
