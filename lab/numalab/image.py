"""The busybox image, and loading images on a node."""

import hashlib
import io
import json
import os
import shutil
import tarfile
from collections.abc import Iterable
from pathlib import Path

from numalab import box
from numalab.system import run

BUSYBOX = "localhost/busybox:lab"  # pause image and workload; idles until SIGTERM


def build_busybox(path: Path) -> None:
    """Writes a one-layer image in `docker save` format."""
    program = shutil.which("busybox")
    if not program:
        raise RuntimeError("busybox is not in PATH")
    applets = sorted(set(run(program, "--list").split()) - {"busybox"})
    layer = _archive({"bin/busybox": Path(program).read_bytes()}, applets)
    config = {
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[os.uname().machine],
        "os": "linux",
        "config": {"Env": ["PATH=/bin"], "Cmd": ["sh", "-c", "trap 'exit 0' TERM; sleep 999d & wait"]},
        "rootfs": {"type": "layers", "diff_ids": ["sha256:" + hashlib.sha256(layer).hexdigest()]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [BUSYBOX], "Layers": ["layer.tar"]}]
    documents = {"config.json": json.dumps(config).encode(), "manifest.json": json.dumps(manifest).encode()}
    path.write_bytes(_archive({"layer.tar": layer, **documents}))


def load(state: Path, node: str, archive: Path) -> None:
    run(*box.inside(state, node, "--mount", "--pid"), "ctr", "-n", "k8s.io", "images", "import", archive)


def _archive(files: dict[str, bytes], applets: Iterable[str] = ()) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o755
            tar.addfile(entry, io.BytesIO(data))
        for name in applets:
            entry = tarfile.TarInfo(f"bin/{name}")
            entry.type, entry.linkname = tarfile.SYMTYPE, "busybox"
            tar.addfile(entry)
    return buffer.getvalue()
