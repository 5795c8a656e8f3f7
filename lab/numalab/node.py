"""The life of a node: a box with containerd, a kubelet, device plugins and DRA drivers."""

import fcntl
import shutil
from pathlib import Path

from numalab import box, cgroups, devices, hardware, image, node_config
from numalab.box import CONTROL
from numalab.control_plane import BRIDGE_IP, await_text
from numalab.credentials import kubeconfig
from numalab.node_options import NodeOptions
from numalab.system import LAB, flags, run, wait_for, write

PYTHON_WITH_GRPC = "/usr/bin/python3"


def names(state: Path) -> list[str]:
    return sorted(p.parent.name for p in state.glob("*/number"))


def home_of(state: Path, name: str) -> Path:
    if name not in names(state):
        raise RuntimeError(f"no node {name}")
    return state / name


def start(state: Path, name: str, options: NodeOptions) -> None:
    if options.devices or options.dra_devices:
        try:
            run(PYTHON_WITH_GRPC, "-c", "import grpc")
        except (RuntimeError, OSError) as error:
            raise RuntimeError("--devices and --dra-devices need the package python3-grpcio") from error
    home = state / name
    with (state / "cluster.json").open() as lock:  # nodes may be added concurrently
        fcntl.flock(lock, fcntl.LOCK_EX)
        taken = {int(p.read_text()) for p in state.glob("*/number")}
        home.mkdir()
        write(home / "number", min(set(range(2, 255)) - taken))
    address, pod_subnet = _addresses(home)
    for directory in ("var/lib", "var/log", "manifests"):
        (home / directory).mkdir(parents=True)
    hardware.write_files(home, options.hardware)
    devices.save(home, options.devices)
    node_config.write_kubelet(home, options.kubelet_settings)
    node_config.write_runtime(home, pod_subnet, synthetic=options.hardware is not None)
    box.add_service(home, "containerd", "containerd", f"--config={home}/containerd.toml")
    credentials = kubeconfig(state, name, f"/O=system:nodes/CN=system:node:{name}")
    _boot(state, name)
    image.load(state, name, state / "busybox.tar")
    arguments = flags(config=home / "kubelet.json", kubeconfig=credentials, node_ip=address, v=options.verbosity)
    box.add_service(home, "kubelet", options.kubelet, *arguments)
    for resource in {device["resource"] for device in options.devices}:
        plugin = ["-B", str(LAB / "numa-cluster"), "_device-plugin", str(state), name, resource]
        box.add_service(home, f"plugin-{resource.replace('/', '_')}", PYTHON_WITH_GRPC, *plugin)
    for driver, count in options.dra_devices.items():
        plugin = ["-B", str(LAB / "numa-cluster"), "_dra-plugin", str(state), name, driver, str(count)]
        box.add_service(home, f"dra-{driver}", PYTHON_WITH_GRPC, *plugin)


def await_ready(state: Path, name: str) -> None:
    home = state / name
    listed = devices.load(home)
    healthy = {r: sum(d["healthy"] for d in listed if d["resource"] == r) for r in {d["resource"] for d in listed}}
    advertised = [f'"{resource}":"{_quantity(count)}"' for resource, count in healthy.items()]
    boot_id = (home / hardware.BOOT_ID).read_text().strip()
    await_text(state, f"/api/v1/nodes/{name}", "KubeletReady", boot_id, *advertised)


def await_untainted(state: Path, name: str) -> None:
    await_text(state, f"/api/v1/nodes/{name}", '"spec":{}')


def reboot(state: Path, name: str) -> None:
    """As after a power cut: every process dies, /run is lost, and the disk stays."""
    home = home_of(state, name)
    cgroups.destroy(cgroups.of(state, name))
    for stale in [*home.glob("*.running"), *home.glob("*.hold")]:
        stale.unlink()
    (home / "kubelet.hold").touch()  # until the network and the runtime are up
    _boot(state, name)
    box.control_service(home, "kubelet", "start")
    await_ready(state, name)


def remove(state: Path, name: str) -> None:
    home = home_of(state, name)
    cgroups.destroy(cgroups.of(state, name))
    shutil.rmtree(home)
    (state / f"{name}.kubeconfig").unlink(missing_ok=True)
    kubectl = ["kubectl", *flags(kubeconfig=state / "admin.kubeconfig", cache_dir=state / "cache")]
    run(*box.inside(state, CONTROL), *kubectl, "delete", "node", name, "--ignore-not-found")


def _quantity(count: int) -> str:
    """As the API server writes it."""
    return f"{count // 1000}k" if count and count % 1000 == 0 else str(count)


def _addresses(home: Path) -> tuple[str, str]:
    number = int((home / "number").read_text())
    return f"10.200.0.{number}", f"10.244.{number}.0/24"


def _boot(state: Path, name: str) -> None:
    address, pod_subnet = _addresses(state / name)
    hardware.new_boot_id(state / name)
    box.start(state, name)
    init = box.pid(state, name)
    box.ip(state, CONTROL, f"link add n{init} type veth peer name eth0 netns {init}", f"link set n{init} master br0 up")
    box.ip(state, CONTROL, f"route replace {pod_subnet} via {address}", f"neigh flush to {address}")
    box.ip(state, name, f"addr add {address}/24 dev eth0", "link set eth0 up", f"route add default via {BRIDGE_IP}")
    wait_for("containerd", Path(f"/proc/{init}/root/run/containerd/containerd.sock").exists)
