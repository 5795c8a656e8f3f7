"""The command-line options that describe a node."""

import argparse
import json
import re
from dataclasses import dataclass
from typing import Any

from numalab.devices import Device
from numalab.hardware import KIB_1GI, KIB_2MI, Hardware, Zone, first_core

DEVICES_PER_SLICE = 128


@dataclass(frozen=True)
class NodeOptions:
    hardware: Hardware | None  # None for the machine's own
    devices: list[Device]
    dra_devices: dict[str, int]  # by driver
    kubelet: str
    kubelet_settings: dict[str, Any]
    verbosity: int


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("hardware", "N,N,... is one number for every zone, or one for each").add_argument
    add("--real-hardware", action="store_true", help="this machine's CPUs and memory, with real pinning")
    add("--numa", type=int, default=2, help="NUMA zones")
    add("--numa-per-socket", type=int, default=1)
    add("--cores", type=numbers, default=[8], metavar="N,N,...", help="0 makes a zone without CPUs")
    add("--threads", type=int, default=2, help="threads per core")
    add("--memory-gib", type=numbers, default=[32], metavar="N,N,...")
    add("--hugepages", type=numbers, default=[0], metavar="N,N,...", help="2 MiB pages")
    add("--hugepages-1g", type=numbers, metavar="N,N,...", help="1 GiB pages")
    add("--no-hugepages-dir", type=numbers, default=[], metavar="ZONE,...", help="zones without that directory")
    add("--distances", type=numbers, metavar="N,N,...", help="the whole matrix, row by row")
    add(
        "--devices",
        action="append",
        default=[],
        metavar="RESOURCE=COUNTS",
        help="repeatable; example.com/gpu=4,4 makes gpu-0 to gpu-7, four in each zone. "
        "The count none:2 adds two without affinity, and 0+1:2 two that are local to zones 0 and 1",
    )
    add(
        "--dra-devices",
        action="append",
        default=[],
        metavar="DRIVER=COUNT",
        help="repeatable; gpu.example.com=2 runs that DRA driver with device-0 and device-1",
    )
    add("--unhealthy", default="", metavar="DEVICE,...", help="such as gpu-0,gpu-5")
    add = parser.add_argument_group("kubelet").add_argument
    add("--reserved-cpus", help="default: the first core")
    add("--policy", default="single-numa-node", choices=["single-numa-node", "restricted", "best-effort", "none"])
    add("--scope", default="pod", choices=["pod", "container"])
    add("--cpu-policy", default="static", choices=["static", "none"])
    add("--memory-policy", default="Static", choices=["Static", "None"])
    add("--full-pcpus-only", action="store_true")
    add("--kubelet", default="kubelet", help="the kubelet binary")
    add("--kubelet-config", type=json.loads, default={}, help="JSON whose top-level keys win")
    add("--verbosity", type=int, default=2)


def numbers(text: str) -> list[int]:
    if not re.fullmatch(r"\d+(,\d+)*", text):
        raise ValueError(text)
    return [int(number) for number in text.split(",")]


def read(args: argparse.Namespace) -> NodeOptions:
    hardware = None if args.real_hardware else _hardware(args)
    if args.full_pcpus_only and args.cpu_policy == "none":
        raise RuntimeError("--full-pcpus-only needs --cpu-policy static")
    settings = {
        "cpuManagerPolicy": args.cpu_policy,
        "cpuManagerPolicyOptions": {"full-pcpus-only": "true"} if args.full_pcpus_only else {},
        "reservedSystemCPUs": args.reserved_cpus or first_core(hardware),
        "topologyManagerPolicy": args.policy,
        "topologyManagerScope": args.scope,
        "memoryManagerPolicy": args.memory_policy,
        # reservedMemory must add up to systemReserved + kubeReserved + evictionHard.
        "systemReserved": {"memory": "924Mi"},
        "evictionHard": {"memory.available": "100Mi"},
        "reservedMemory": [{"numaNode": 0, "limits": {"memory": "1Gi"}}],
    }
    if args.numa > 8:  # the kubelet's default limit
        settings["topologyManagerPolicyOptions"] = {"max-allowable-numa-nodes": str(args.numa)}
    settings |= args.kubelet_config
    return NodeOptions(hardware, _devices(args), _dra_devices(args), args.kubelet, settings, args.verbosity)


def _hardware(args: argparse.Namespace) -> Hardware:
    count: int = args.numa

    def per_zone(option: str, zone: int) -> int:
        values: list[int] = getattr(args, option.replace("-", "_"))
        if len(values) not in (1, count):
            raise RuntimeError(f"--{option} has {len(values)} numbers, but --numa is {count}")
        return values[zone % len(values)]

    distances = args.distances or [10 if a == b else 21 for a in range(count) for b in range(count)]
    if len(distances) != count * count:
        raise RuntimeError(f"--distances needs {count * count} numbers")
    zones = []
    for zone in range(count):
        pages = {KIB_2MI: per_zone("hugepages", zone)}
        if args.hugepages_1g:
            pages[KIB_1GI] = per_zone("hugepages-1g", zone)
        zones.append(
            Zone(
                socket=zone // args.numa_per_socket,
                cores=per_zone("cores", zone),
                memory_gib=per_zone("memory-gib", zone),
                pages={} if zone in args.no_hugepages_dir else pages,
                distances=distances[zone * count : (zone + 1) * count],
            )
        )
    if not any(zone.cores for zone in zones):
        raise RuntimeError("--cores must give some zone a core")
    return Hardware(zones, args.threads)


def _devices(args: argparse.Namespace) -> list[Device]:
    unhealthy = set(filter(None, args.unhealthy.split(",")))
    devices: list[Device] = []
    for option in args.devices:
        resource, _, counts = option.partition("=")
        affinities: list[list[int]] = []
        for position, item in enumerate(counts.split(",")):
            match = re.fullmatch(r"(?:(none|\d+(?:\+\d+)*):)?(\d+)", item)
            if not match or "/" not in resource:
                raise RuntimeError(f"--devices {option}: expected a form like example.com/gpu=4,4,none:1,0+1:2")
            where = match[1] or str(position)
            zones = [] if where == "none" else [int(zone) for zone in where.split("+")]
            if any(zone >= args.numa for zone in zones):
                raise RuntimeError(f"--devices {option}: there are only {args.numa} zones")
            affinities += [zones] * int(match[2])
        for number, zones in enumerate(affinities):
            name = f"{resource.rpartition('/')[2]}-{number}"
            devices.append(Device(resource=resource, id=name, numaNodes=zones, healthy=name not in unhealthy))
    if unknown := unhealthy - {device["id"] for device in devices}:
        raise RuntimeError(f"--unhealthy: no device {', '.join(sorted(unknown))}")
    return devices


def _dra_devices(args: argparse.Namespace) -> dict[str, int]:
    counts = {}
    for option in args.dra_devices:
        match = re.fullmatch(r"([a-z0-9](?:[a-z0-9.-]{0,61}[a-z0-9])?)=(\d+)", option)
        if not match or not 1 <= int(match[2]) <= DEVICES_PER_SLICE:
            raise RuntimeError(f"--dra-devices {option}: expected DRIVER=COUNT, from 1 to {DEVICES_PER_SLICE}")
        counts[match[1]] = int(match[2])
    return counts
