"""The configuration of a node's kubelet and container runtime."""

import os
from pathlib import Path
from typing import Any

from numalab.image import BUSYBOX
from numalab.system import write

CNI_DIRECTORIES = ["/usr/lib/cni", "/usr/libexec/cni", "/opt/cni/bin"]

# The synthetic CPUs, memory nodes and huge pages do not exist, so runc must not hear of them.
RUNC_WRAPPER = """#!/bin/sh
for arg; do
  [ "$arg" = update ] && exec cat >/dev/null
  if [ "$previous" = --bundle ]; then
    jq 'del(.linux.resources | .cpu.cpus, .cpu.mems, .hugepageLimits)' "$arg/config.json" \\
      >"$arg/config.new" && mv "$arg/config.new" "$arg/config.json"
  fi
  previous=$arg
done
exec runc "$@"
"""


def write_kubelet(home: Path, settings: dict[str, Any]) -> None:
    config = {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "authentication": {"x509": {"clientCAFile": f"{home.parent}/pki/ca.crt"}},
        "containerRuntimeEndpoint": "unix:///run/containerd/containerd.sock",
        "staticPodPath": f"{home}/manifests",
        "volumePluginDir": "/var/lib/kubelet/volume-plugins",
        "enforceNodeAllocatable": [],
        "failCgroupV1": False,
        "protectKernelDefaults": True,
        "makeIPTablesUtilChains": False,
        "failSwapOn": False,
        "oomScoreAdj": int(Path("/proc/self/oom_score_adj").read_text()),
        "resolvConf": "",
        "imageGCHighThresholdPercent": 100,  # a collected image could never be pulled again
    }
    write(home / "kubelet.json", config | settings)


def write_runtime(home: Path, pod_subnet: str, *, synthetic: bool) -> None:
    if synthetic:
        write(home / "runc", RUNC_WRAPPER)
        (home / "runc").chmod(0o755)
    runc = home / "runc" if synthetic else "runc"
    ipam = {"type": "host-local", "subnet": pod_subnet, "routes": [{"dst": "0.0.0.0/0"}]}
    network = {"cniVersion": "0.4.0", "name": "lab", "plugins": [{"type": "ptp", "ipam": ipam}]}
    write(home / "cni/10-lab.conflist", network)
    write(
        home / "containerd.toml",
        f"""version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{BUSYBOX}"
restrict_oom_score_adj = true  # lowering the score needs CAP_SYS_RESOURCE
disable_apparmor = true
cni = {{ bin_dir = "{_cni_plugins()}", conf_dir = "{home}/cni" }}
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options = {{ BinaryName = "{runc}" }}""",
    )


def _cni_plugins() -> str:
    places = [os.environ["CNI_BIN"]] if "CNI_BIN" in os.environ else CNI_DIRECTORIES
    for place in places:
        if Path(place, "ptp").exists():
            return place
    raise RuntimeError(f"no CNI plugins in {', '.join(places)}: install them, or set CNI_BIN")
