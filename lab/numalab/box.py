"""A box is a process tree with its own network, mount, PID, IPC, UTS and cgroup namespaces."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from numalab import cgroups
from numalab.hardware import SYNTHETIC_PATHS
from numalab.system import NUMA_CLUSTER, publish, run, wait_for, write

CONTROL = "control"


def start(state: Path, box: str) -> None:
    own = cgroups.of(state, box)
    cgroups.create(own)
    namespaces = ["--net", "--mount", "--pid", "--ipc", "--uts", "--cgroup"]
    with (state / box / "init.log").open("a") as log:
        subprocess.Popen(
            ["unshare", *namespaces, "--fork", *NUMA_CLUSTER, "_init", str(state), box],
            preexec_fn=lambda: cgroups.join(own),
            start_new_session=True,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    wait_for(f"box {box}", lambda: pid(state, box))
    cgroups.delegate(own)  # only now, as a cgroup namespace has its root where its first process was
    if box != CONTROL:
        cgroups.create_kubepods(own)


def pid(state: Path, box: str) -> str:
    """The host's PID for the box's init, checked against its cgroup in case it is stale."""
    init = (state / box / "pid").read_text().strip()
    if not cgroups.holds(cgroups.of(state, box), init):
        raise RuntimeError(f"{box} is not running")
    return init


def inside(state: Path, box: str, *namespaces: str) -> list[str]:
    return ["nsenter", "--target", pid(state, box), *(namespaces or ["--net"]), "--"]


def ip(state: Path, box: str, *commands: str) -> None:
    for command in commands:
        run(*inside(state, box), "ip", *command.split())


def add_service(home: Path, name: str, program: str, *argv: str) -> None:
    found = shutil.which(program)
    if not found:
        raise RuntimeError(f"{program} is in neither K8S_BIN nor PATH")
    publish(home / f"{name}.service", {"argv": [str(Path(found).absolute()), *argv]})


def control_service(home: Path, name: str, action: str) -> None:
    if not (home / f"{name}.service").exists():
        raise RuntimeError(f"no service {name} in {home.name}")
    hold, running = home / f"{name}.hold", home / f"{name}.running"
    if action != "start":
        hold.touch()
        wait_for(f"{name} to stop", lambda: not running.exists())
    if action != "stop":
        hold.unlink(missing_ok=True)
        wait_for(f"{name} to start", running.exists)


def init(state: Path, box: str) -> None:
    """PID 1 of a box."""
    home = state / box
    host_pid, is_v2, hierarchies = Path("/proc/self").readlink(), cgroups.is_v2(), cgroups.own_v1()
    _mount("-t", "proc", "proc", "/proc")
    Path("/proc/sys/kernel/hostname").write_text(box)
    Path("/proc/sys/net/ipv4/ip_forward").write_text("1")
    run("ip", "link", "set", "lo", "up")
    # Mounted afresh, sysfs shows this box's links and each cgroup root is this box's subtree.
    run("umount", "--no-mtab", "--lazy", "/sys")
    _mount("-t", "sysfs", "sysfs", "/sys")
    if is_v2:
        _mount("-t", "cgroup2", "cgroup", cgroups.ROOT)
    else:
        _mount_v1(hierarchies)
    _mount("-t", "tmpfs", "tmpfs", "/run")
    if box != CONTROL:
        for path in ["var/lib", "var/log", *SYNTHETIC_PATHS]:
            if (home / path).exists():  # a node on real hardware has only some
                _mount("--bind", home / path, f"/{path}")
        _mount("--make-rshared", "/")  # among this node's containers only
    write(home / "pid", host_pid)
    _supervise(home)


def _mount_v1(hierarchies: dict[str, Path]) -> None:
    _mount("-t", "tmpfs", "tmpfs", cgroups.ROOT)
    for controllers, directory in hierarchies.items():
        kind = ["cgroup", "-o", controllers] if controllers else ["cgroup2"]
        target = Path(*directory.parts[:5])
        target.mkdir(exist_ok=True)
        _mount("-t", *kind, "cgroup", target)


def _mount(*argv: object) -> None:
    run("mount", "--no-mtab", *argv)  # or it leaves /run/mount on the host


def _supervise(home: Path) -> None:
    """Keeps every NAME.service running unless NAME.hold exists."""
    running: dict[str, int] = {}
    while True:
        with contextlib.suppress(ChildProcessError):
            while ended := os.waitpid(-1, os.WNOHANG)[0]:
                for name in [n for n, p in running.items() if p == ended]:
                    del running[name]
                    (home / f"{name}.running").unlink()
        for service in home.glob("*.service"):
            name, held = service.stem, service.with_suffix(".hold").exists()
            if held and name in running:
                os.kill(running[name], signal.SIGTERM)
            elif not held and name not in running:
                argv = json.loads(service.read_text())["argv"]
                with (home / f"{name}.log").open("a") as log:
                    to_log = [(os.POSIX_SPAWN_DUP2, log.fileno(), fd) for fd in (1, 2)]
                    running[name] = os.posix_spawnp(argv[0], argv, os.environ, file_actions=to_log)
                write(home / f"{name}.running", running[name])
        time.sleep(0.2)
