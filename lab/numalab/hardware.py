"""The synthetic /sys and /proc files that make a kubelet see a multi-socket server."""

import uuid
from dataclasses import dataclass
from pathlib import Path

from numalab.system import write

# What the kubelet would otherwise write to the host's (not namespaced) sysctls.
SYSCTLS = {
    "vm/overcommit_memory": 1,
    "vm/panic_on_oom": 0,
    "kernel/panic": 10,
    "kernel/panic_on_oops": 1,
    "kernel/keys/root_maxkeys": 1000000,
    "kernel/keys/root_maxbytes": 25000000,
}
BOOT_ID = "proc/sys/kernel/random/boot_id"
SYNTHETIC_PATHS = [
    "proc/cpuinfo",
    "proc/meminfo",
    "sys/kernel/mm/hugepages",
    "sys/devices/system/cpu",
    "sys/devices/system/node",
    BOOT_ID,
    *(f"proc/sys/{name}" for name in SYSCTLS),
]
KIB_2MI, KIB_1GI = 2 << 10, 1 << 20


@dataclass(frozen=True)
class Zone:
    socket: int
    cores: int
    memory_gib: int
    pages: dict[int, int]  # page size in KiB -> count; empty for no hugepages directory
    distances: list[int]


@dataclass(frozen=True)
class Hardware:
    zones: list[Zone]
    threads: int

    def siblings(self, core: int) -> list[int]:
        """As on x86 Linux, all first threads are numbered first."""
        return [core + thread * sum(zone.cores for zone in self.zones) for thread in range(self.threads)]

    def cores_of(self, zone: int) -> range:
        first = sum(earlier.cores for earlier in self.zones[:zone])
        return range(first, first + self.zones[zone].cores)


def id_list(ids: list[int]) -> str:
    return ",".join(map(str, sorted(ids)))


def new_boot_id(home: Path) -> None:
    write(home / BOOT_ID, uuid.uuid4())


def first_core(hardware: Hardware | None) -> str:
    if hardware:
        return id_list(hardware.siblings(0))
    return Path("/sys/devices/system/cpu/cpu0/topology/thread_siblings_list").read_text().strip()


def write_files(home: Path, hardware: Hardware | None) -> None:
    if hardware:
        _write_cpus(home, hardware)
        _write_memory(home, hardware.zones)
    for name, value in SYSCTLS.items():
        write(home / "proc/sys" / name, value)


def _write_cpus(home: Path, hardware: Hardware) -> None:
    system = home / "sys/devices/system"
    cpuinfo: dict[int, str] = {}
    first_core_of_socket: dict[int, int] = {}
    for number, zone in enumerate(hardware.zones):
        node, cores = system / f"node/node{number}", hardware.cores_of(number)
        write(node / "cpulist", id_list([cpu for core in cores for cpu in hardware.siblings(core)]))
        write(node / "distance", " ".join(map(str, zone.distances)))
        for core in cores:
            core_id = core - first_core_of_socket.setdefault(zone.socket, core)
            siblings = hardware.siblings(core)
            for cpu in siblings:
                topology = system / f"cpu/cpu{cpu}/topology"
                write(topology / "core_id", core_id)
                write(topology / "physical_package_id", zone.socket)
                write(topology / "thread_siblings_list", id_list(siblings))
                write(topology / "core_cpus_list", id_list(siblings))
                (system / f"cpu/cpu{cpu}/cache").mkdir()
                (node / f"cpu{cpu}").symlink_to(f"../../cpu/cpu{cpu}")
                cpuinfo[cpu] = (
                    f"processor\t: {cpu}\nvendor_id\t: Synthetic\ncpu MHz\t\t: 2000.000\n"
                    f"physical id\t: {zone.socket}\ncore id\t\t: {core_id}\n"
                )
    for name in ("online", "possible", "present"):
        write(system / "cpu" / name, f"0-{len(cpuinfo) - 1}")
        write(system / "node" / name, f"0-{len(hardware.zones) - 1}")
    write(home / "proc/cpuinfo", "\n".join(cpuinfo[cpu] for cpu in sorted(cpuinfo)))


def _write_memory(home: Path, zones: list[Zone]) -> None:
    all_pages = {KIB_2MI: 0}
    for number, zone in enumerate(zones):
        node, kib = home / f"sys/devices/system/node/node{number}", zone.memory_gib << 20
        write(node / "meminfo", f"Node {number} MemTotal: {kib} kB\nNode {number} MemFree: {kib} kB")
        _write_pages(node, zone.pages)
        for size, count in zone.pages.items():
            all_pages[size] = all_pages.get(size, 0) + count
    _write_pages(home / "sys/kernel/mm", all_pages)
    total = sum(zone.memory_gib for zone in zones) << 20
    meminfo = {
        "MemTotal": total,
        "MemFree": total,
        "MemAvailable": total,
        "SwapTotal": 0,
        "SwapFree": 0,
        "Hugepagesize": KIB_2MI,
        "Hugetlb": sum(size * count for size, count in all_pages.items()),
    }
    write(home / "proc/meminfo", "\n".join(f"{name}: {value} kB" for name, value in meminfo.items()))


def _write_pages(directory: Path, pages: dict[int, int]) -> None:
    for size, count in pages.items():
        for name, value in {"nr": count, "free": count, "surplus": 0}.items():
            write(directory / f"hugepages/hugepages-{size}kB/{name}_hugepages", value)
