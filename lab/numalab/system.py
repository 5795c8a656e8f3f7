"""Running programs, writing files and waiting."""

import contextlib
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

LAB = Path(__file__).resolve().parent.parent
NUMA_CLUSTER = [sys.executable, "-B", str(LAB / "numa-cluster")]


def run(*argv: object) -> str:
    words = [str(word) for word in argv]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)}: {done.stderr.strip()}")
    return done.stdout


def write(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=1) if isinstance(content, dict) else f"{content}\n")


def publish(path: Path, content: object) -> None:
    """Writes a file that another process polls, so that it never sees half of it."""
    draft = path.with_suffix(".new")
    write(draft, content)
    draft.rename(path)


def wait_for(what: str, condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError, RuntimeError):
            if condition():
                return
        time.sleep(0.1)
    raise RuntimeError(f"timed out waiting for {what}; see the *.log files in the state directory")


def flags(**options: object) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
