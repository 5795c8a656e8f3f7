"""A node's list of devices, which its device plugin follows."""

import json
from pathlib import Path
from typing import TypedDict

from numalab.system import publish


class Device(TypedDict):
    resource: str
    id: str
    numaNodes: list[int]
    healthy: bool


def load(home: Path) -> list[Device]:
    devices: list[Device] = json.loads((home / "devices.json").read_text())["devices"]
    return devices


def save(home: Path, devices: list[Device]) -> None:
    publish(home / "devices.json", {"devices": devices})


def set_health(home: Path, device_id: str, *, healthy: bool) -> None:
    devices = load(home)
    named = [device for device in devices if device["id"] == device_id]
    if not named:
        raise RuntimeError(f"no device {device_id} on {home.name}")
    for device in named:
        device["healthy"] = healthy
    save(home, devices)
