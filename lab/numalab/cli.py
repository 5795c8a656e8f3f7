"""A real Kubernetes cluster whose kubelets believe they run on multi-NUMA SMT hardware.

The control plane and every node are "boxes": a process tree with its own network, mount,
PID, IPC, UTS and cgroup namespaces. Veth pairs join the nodes to a bridge in the control
box. Nothing joins any box to the host, so there is no route out: use `exec` to get in.

Needs root, containerd, runc, the CNI plugins (CNI_BIN), a static busybox, jq,
openssl, ip, unshare and nsenter, and python3-grpcio for devices. etcd and the kube*
programs come from K8S_BIN, then PATH.
"""

import argparse
import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from numalab import box, cgroups, control_plane, devices, image, node, node_options
from numalab.box import CONTROL
from numalab.system import write

INOTIFY_INSTANCES = 1024


def up(args: Namespace) -> None:
    state, options = args.state, node_options.read(args)
    parents = cgroups.parents()
    if any(state.is_relative_to(p) for p in ("/run", "/var/lib", "/var/log")):
        raise RuntimeError("the nodes mount over /run, /var/lib and /var/log: choose another directory")
    state.mkdir(mode=0o700, parents=True)  # must be new, because `down` deletes it
    subtree = "numa-cluster-" + os.urandom(4).hex()
    write(state / "cluster.json", {"cgroups": [str(parent / subtree) for parent in parents]})
    cgroups.create(cgroups.of(state))
    if cgroups.is_v2():
        _allow_inotify()
    image.build_busybox(state / "busybox.tar")
    control_plane.start(state)
    names = [f"node-{i}" for i in range(args.nodes)]
    for name in names:
        node.start(state, name, options)
    for name in names:
        node.await_ready(state, name)
        node.await_untainted(state, name)
    control_plane.await_text(state, "/api/v1/namespaces/default/serviceaccounts/default", "default")
    control_plane.await_text(state, "/api/v1/namespaces/default/configmaps/kube-root-ca.crt", "ca.crt")


def _allow_inotify() -> None:
    """On v2 every container takes one of root's instances, and a kubelet that gets none does not start."""
    limit = Path("/proc/sys/fs/inotify/max_user_instances")
    if int(limit.read_text()) < INOTIFY_INSTANCES:
        print(f"Raising fs.inotify.max_user_instances to {INOTIFY_INSTANCES} until the next boot", file=sys.stderr)
        limit.write_text(str(INOTIFY_INSTANCES))


def down(args: Namespace) -> None:
    if args.state.exists():
        cgroups.destroy(cgroups.of(args.state))  # fails on a directory that `up` did not make
        shutil.rmtree(args.state)


def add_node(args: Namespace) -> None:
    node.start(args.state, args.node, node_options.read(args))
    node.await_ready(args.state, args.node)
    node.await_untainted(args.state, args.node)


def load_image(args: Namespace) -> None:
    for name in node.names(args.state):
        image.load(args.state, name, args.archive.resolve())


def set_device_health(args: Namespace) -> None:
    devices.set_health(node.home_of(args.state, args.node), args.device, healthy=args.health == "healthy")


def serve_devices(args: Namespace) -> None:
    from numalab import device_plugin  # only the plugins need grpc

    device_plugin.serve(args.state / args.node, args.resource)


def serve_claims(args: Namespace) -> None:
    from numalab import dra_plugin

    dra_plugin.serve(args.state, args.node, args.driver, int(args.count))


def execute(args: Namespace) -> None:
    """Joins the box's cgroup too, so that `down` also ends whatever was started this way."""
    name = getattr(args, "node", CONTROL)
    prefix = box.inside(args.state, name, "--net" if name == CONTROL else "--all")
    cgroups.join(cgroups.of(args.state, name))
    os.environ.update(KUBECONFIG=f"{args.state}/admin.kubeconfig", KUBECACHEDIR=f"{args.state}/cache")
    os.execvp(prefix[0], prefix + args.argv)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: Callable[[Namespace], None], text: str, *words: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=text) if text else commands.add_parser(name)
        sub.set_defaults(run=action)
        sub.add_argument("state", type=lambda p: Path(p).resolve(), help="the cluster's directory")
        for word in words:
            if word == "argv":
                sub.add_argument(word, nargs=argparse.REMAINDER)
            else:
                sub.add_argument(word)
        return sub

    start = command("up", up, "start a cluster in a new directory")
    start.add_argument("--nodes", type=int, default=2)
    node_options.declare(start)
    node_options.declare(command("add-node", add_node, "add a node with options of its own", "node"))
    command("down", down, "stop everything and delete the directory")
    command("remove-node", lambda a: node.remove(a.state, a.node), "stop and delete a node", "node")
    command("reboot", lambda a: node.reboot(a.state, a.node), "kill a node's processes and boot it again", "node")
    command("exec", execute, "run a command in the cluster's network, with KUBECONFIG set", "argv")
    command("node-exec", execute, "run a command in all of a node's namespaces", "node", "argv")
    command("load-image", load_image, "import an image archive on every node").add_argument("archive", type=Path)
    command(
        "service",
        lambda a: box.control_service(a.state / a.box, a.name, a.action),
        "stop or start a program, e.g. node-0 kubelet restart",
        "box",
        "name",
    ).add_argument("action", choices=["stop", "start", "restart"])
    health = command("device", set_device_health, "set a device's health, e.g. c gpu-0 unhealthy", "node", "device")
    health.add_argument("health", choices=["healthy", "unhealthy"])
    command("_init", lambda a: box.init(a.state, a.box), "", "box")
    command("_wait", lambda a: control_plane.poll(a.state, a.path, a.argv), "", "path", "argv")
    command("_device-plugin", serve_devices, "", "node", "resource")
    command("_dra-plugin", serve_claims, "", "node", "driver", "count")
    return root


def main() -> None:
    args = parser().parse_args()
    if os.geteuid() != 0:
        sys.exit("numa-cluster: kubelets and their namespaces need root")
    os.umask(0o022)  # containers that are not root read what the nodes write
    if "K8S_BIN" in os.environ:
        os.environ["PATH"] = f"{Path(os.environ.pop('K8S_BIN')).absolute()}{os.pathsep}{os.environ['PATH']}"
    for name in [n for n in os.environ if n.lower() in ("http_proxy", "https_proxy", "all_proxy")]:
        del os.environ[name]  # no proxy is reachable from inside
    try:
        args.run(args)
    except (RuntimeError, OSError) as error:
        sys.exit(f"numa-cluster: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
