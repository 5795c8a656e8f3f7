"""The busybox image, and loading images on a node."""

import shutil
import tempfile
from pathlib import Path

from numalab import box
from numalab.system import LAB, run

BUSYBOX = "localhost/busybox:lab"  # pause image and workload; idles until SIGTERM


def build_busybox(path: Path) -> None:
    """Writes an image archive of this machine's busybox, with a link for each applet."""
    program = shutil.which("busybox")
    if not program:
        raise RuntimeError("busybox is not in PATH")
    with tempfile.TemporaryDirectory() as root:
        programs = Path(root, "bin")
        programs.mkdir()
        shutil.copy(program, programs / "busybox")
        for applet in set(run(program, "--list").split()) - {"busybox"}:
            (programs / applet).symlink_to("busybox")
        command = [f"--config.cmd={word}" for word in ("sh", "-c", "trap 'exit 0' TERM; sleep 999d & wait")]
        run(LAB / "pack-image", path, BUSYBOX, root, "--config.env=PATH=/bin", *command)


def load(state: Path, node: str, archive: Path) -> None:
    run(*box.inside(state, node, "--mount", "--pid"), "ctr", "-n", "k8s.io", "images", "import", archive)
