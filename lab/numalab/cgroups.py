"""Every process of a cluster lives in one cgroup subtree, which is how it is found and ended."""

import contextlib
import json
import os
import signal
from pathlib import Path

from numalab.system import wait_for


def own() -> dict[str, Path]:
    """Maps each mounted cgroup hierarchy to this process's directory in it."""
    found = {}
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        root = Path("/sys/fs/cgroup", controllers.removeprefix("name=") or "unified")
        if root.is_dir():
            found[controllers] = root / path.lstrip("/")
    return found


def of(state: Path, box: str = "") -> list[Path]:
    return [Path(p, box) for p in json.loads((state / "cluster.json").read_text())["cgroups"]]


def join(directories: list[Path]) -> None:
    for directory in directories:
        directory.mkdir(exist_ok=True)
        for name in ("cpuset.cpus", "cpuset.mems"):  # a new v1 cpuset is empty and unusable
            if (directory / name).exists():
                (directory / name).write_text((directory.parent / name).read_text())
        (directory / "cgroup.procs").write_text("0")


def destroy(directories: list[Path]) -> None:
    """Kills what runs in these subtrees and removes them. Mounts and links die with it."""

    def gone() -> bool:
        tree = [Path(d) for top in directories for d, _, _ in os.walk(top, topdown=False)]
        for pid in {p for d in tree for p in (d / "cgroup.procs").read_text().split()}:
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)
        for directory in tree:
            directory.rmdir()
        return True

    wait_for("processes to end", gone)
