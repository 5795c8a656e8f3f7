"""Every process of a cluster lives in one cgroup subtree, which is how it is found and ended."""

import contextlib
import json
import os
import signal
from collections.abc import Iterator
from pathlib import Path

from numalab.system import wait_for

ROOT = Path("/sys/fs/cgroup")
LEAF = "init"  # on v2, a cgroup that gives controllers to its children cannot hold processes itself
CONTROLLERS = {"cpu", "cpuset", "memory", "pids"}


def is_v2() -> bool:
    return (ROOT / "cgroup.controllers").exists()


def own_v1() -> dict[str, Path]:
    """Maps each hierarchy mounted below ROOT to this process's directory in it."""
    found = {}
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        root = ROOT / (controllers.removeprefix("name=") or "unified")
        if root.is_dir():
            found[controllers] = root / path.lstrip("/")
    return found


def parents() -> list[Path]:
    """Where a cluster's subtree goes: below the caller on v1, so that its limits hold, and at the top on v2.

    There the caller's cgroup holds processes, and systemd gives a session neither cpuset nor hugetlb.
    """
    if is_v2():
        available, directories = (ROOT / "cgroup.controllers").read_text().split(), [ROOT]
    else:
        available, directories = ",".join(own_v1()).split(","), list(own_v1().values())
    if missing := CONTROLLERS.difference(available):
        raise RuntimeError(f"{ROOT} lacks these controllers, which a kubelet needs: {', '.join(sorted(missing))}")
    if not all(os.access(directory, os.W_OK) for directory in directories):
        raise RuntimeError(f"{ROOT} is read-only, as in a container that is not privileged")
    return directories


def of(state: Path, box: str = "") -> list[Path]:
    return [Path(p, box) for p in json.loads((state / "cluster.json").read_text())["cgroups"]]


def create(directories: list[Path]) -> None:
    delegate([directory.parent for directory in directories])
    for directory in directories:
        directory.mkdir(exist_ok=True)
        for name in ("cpuset.cpus", "cpuset.mems"):  # a new v1 cpuset is empty and unusable
            if not is_v2() and (directory / name).exists():
                (directory / name).write_text((directory.parent / name).read_text())


def delegate(directories: list[Path]) -> None:
    """On v2, makes way for children with every controller, by moving the cgroup's own processes to its leaf."""
    if not is_v2():
        return
    (directory,) = directories

    def enabled() -> bool:
        if (directory / "cgroup.type").exists():  # the machine's root has none, and may keep its processes
            for pid in _members(directory):
                (directory / LEAF).mkdir(exist_ok=True)
                (directory / LEAF / "cgroup.procs").write_text(pid)
        controllers = (directory / "cgroup.controllers").read_text().split()
        (directory / "cgroup.subtree_control").write_text(" ".join(f"+{name}" for name in controllers))
        return True

    wait_for(f"the controllers of {directory}", enabled, seconds=10)  # a process may fork while the others move


def join(directories: list[Path]) -> None:
    for directory in directories:
        target = directory / LEAF if (directory / LEAF).is_dir() else directory
        (target / "cgroup.procs").write_text("0")


def create_kubepods(directories: list[Path]) -> None:
    """Makes the cgroup of a node's pods, with the CPU weight that a kubelet of 32 CPUs would give it.

    A kubelet that made it would write synthetic CPU ids to a real cpuset, and die. One that finds it only warns.
    """
    kubepods = [directory / "kubepods" for directory in directories]
    create(kubepods)
    for directory in kubepods:
        for name, weight in (("cpu.shares", "32768"), ("cpu.weight", "1250")):
            if (directory / name).exists():
                (directory / name).write_text(weight)


def holds(directories: list[Path], pid: str) -> bool:
    """Whether join put this process, or an ancestor of it, there."""
    return any(pid in _members(d) for directory in directories for d in (directory, directory / LEAF) if d.is_dir())


def destroy(directories: list[Path]) -> None:
    """Kills what runs in these subtrees and removes them. Mounts and links die with it."""

    def gone() -> bool:
        tree = list(_deepest_first(directories))
        for pid in {pid for directory in tree for pid in _members(directory)}:
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)
        for directory in tree:
            directory.rmdir()
        return True

    wait_for("processes to end", gone)


def _deepest_first(directories: list[Path]) -> Iterator[Path]:
    return (Path(directory) for top in directories for directory, _, _ in os.walk(top, topdown=False))


def _members(directory: Path) -> list[str]:
    # v2 lists a process of another PID namespace as 0, which to kill() means the caller's own group.
    return [pid for pid in (directory / "cgroup.procs").read_text().split() if pid != "0"]
