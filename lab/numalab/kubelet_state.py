"""What a node's kubelet was shown, and what it has handed out, from its files and its socket."""

import json
import subprocess
from pathlib import Path

from numalab import protobuf
from numalab.api import Json

PAGE_SIZES = {"hugepages-2Mi": 2 << 20, "hugepages-1Gi": 1 << 30}


def cpu_ids(text: str) -> list[int]:
    ranges = [[int(n) for n in part.split("-")] for part in text.strip().split(",") if part]
    return sorted(cpu for r in ranges for cpu in range(r[0], r[-1] + 1))


def topology(home: Path) -> list[Json]:
    zones = []
    for directory in (home / "sys/devices/system/node").glob("node[0-9]*"):
        cpus = [directory / f"cpu{cpu}/topology" for cpu in cpu_ids((directory / "cpulist").read_text())]
        capacity = {"memory": int((directory / "meminfo").read_text().split()[3]) << 10}
        for resource, size in PAGE_SIZES.items():
            pages = directory / f"hugepages/hugepages-{size >> 10}kB/nr_hugepages"
            if pages.exists():
                capacity[resource] = int(pages.read_text()) * size
        zones.append(
            {
                "id": int(directory.name.removeprefix("node")),
                "socket": int((cpus[0] / "physical_package_id").read_text()) if cpus else None,
                "cores": sorted({tuple(cpu_ids((cpu / "thread_siblings_list").read_text())) for cpu in cpus}),
                "distances": [int(d) for d in (directory / "distance").read_text().split()],
                "capacity": capacity,
            }
        )
    return sorted(zones, key=lambda zone: str(zone["id"]).zfill(2))


def checkpoint(home: Path, manager: str) -> Json:
    state: Json = json.loads((home / f"var/lib/kubelet/{manager}_manager_state").read_text())
    return state


def assignments(home: Path, uid: str, containers: list[str]) -> dict[str, Json]:
    cpus, memory = (checkpoint(home, manager).get("entries", {}).get(uid, {}) for manager in ("cpu", "memory"))
    assigned: dict[str, Json] = {
        name: {"cpus": cpu_ids(cpus.get(name, "")), "memory": sorted(memory.get(name, []), key=lambda b: b["type"])}
        for name in containers
    }
    devices = home / "var/lib/kubelet/device-plugins/kubelet_internal_checkpoint"
    for entry in devices.exists() and json.loads(devices.read_text())["Data"]["PodDeviceEntries"] or []:
        if entry["PodUID"] == uid:
            ids = sorted({device for in_zone in entry["DeviceIDs"].values() for device in in_zone})
            assigned[entry["ContainerName"]].setdefault("devices", {})[entry["ResourceName"]] = ids
    return assigned


def memory_state(home: Path) -> list[Json]:
    zones = checkpoint(home, "memory").get("machineState") or {}
    return [
        {
            "id": int(number),
            "cells": zone["cells"],
            "assignments": zone["numberOfAssignments"],
            "free": {resource: table["free"] for resource, table in zone["memoryMap"].items()},
        }
        for number, zone in sorted(zones.items(), key=lambda item: int(item[0]))
    ]


def listed_cpus(home: Path) -> dict[str, int]:
    """Each pod's number of exclusive CPUs, as the pod-resources API lists them."""
    curl = ["curl", "-sS", "--http2-prior-knowledge", "--unix-socket", "kubelet.sock", "--data-binary", "@-"]
    reply = subprocess.run(
        [*curl, "-H", "content-type: application/grpc", "http://localhost/v1.PodResourcesLister/List"],
        cwd=home / "var/lib/kubelet/pod-resources",
        input=bytes(5),
        capture_output=True,
        check=True,
    ).stdout
    return {
        next(protobuf.values(pod, 1)).decode(): sum(
            byte < 128  # the last byte of each packed id
            for container in protobuf.values(pod, 3)
            for ids in protobuf.values(container, 3)
            for byte in ids
        )
        for pod in protobuf.values(reply[5:], 1)
    }
