"""A DRA driver's kubelet plugin for devices that do not exist. It runs inside a node, as the device plugin does."""

import contextlib
import json
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc  # type: ignore[import-not-found, import-untyped, unused-ignore]

from numalab.credentials import API_IP, admin_tls
from numalab.protobuf import field, values

REGISTRY = Path("/var/lib/kubelet/plugins_registry")
SLICES = f"https://{API_IP}/apis/resource.k8s.io/v1/resourceslices"
POLL_SECONDS = 1


def serve(state: Path, node: str, driver: str, count: int) -> None:
    """The kubelet finds the socket by itself, also after a restart, and one socket serves both of its interfaces."""
    REGISTRY.mkdir(parents=True, exist_ok=True)
    socket = REGISTRY / f"{driver}.sock"
    info = field(1, "DRAPlugin") + field(2, driver) + field(3, str(socket)) + field(4, "v1.DRAPlugin")
    unary = grpc.unary_unary_rpc_method_handler
    services = {
        "pluginregistration.Registration": {
            "GetInfo": unary(lambda _request, _context: info),
            "NotifyRegistrationStatus": unary(lambda _request, _context: b""),
        },
        "k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin": {
            "NodePrepareResources": unary(lambda request, _context: _acknowledge("prepared", request)),
            "NodeUnprepareResources": unary(lambda request, _context: _acknowledge("unprepared", request)),
        },
    }
    handlers = [grpc.method_handlers_generic_handler(name, methods) for name, methods in services.items()]
    server = grpc.server(ThreadPoolExecutor(4), handlers=handlers)
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    _keep_published(state, _resource_slice(node, driver, count))


def _acknowledge(action: str, request: bytes) -> bytes:
    """Logs each claim and answers it with no error and no CDI device, so containers start unchanged."""
    answer = b""
    for claim in values(request, 1):
        namespace, uid, name = (next(values(claim, number)).decode() for number in (1, 2, 3))
        print(f"{action} {namespace}/{name}", flush=True)
        answer += field(1, field(1, uid) + field(2, b""))
    return answer


def _resource_slice(node: str, driver: str, count: int) -> dict[str, Any]:
    return {
        "metadata": {"name": f"{node}-{driver}"},
        "spec": {
            "driver": driver,
            "nodeName": node,
            "pool": {"name": node, "generation": 1, "resourceSliceCount": 1},
            "devices": [{"name": f"device-{number}"} for number in range(count)],
        },
    }


def _keep_published(state: Path, resource_slice: dict[str, Any]) -> None:
    """A kubelet deletes its node's slices whenever it starts."""
    client = urllib.request.build_opener(urllib.request.HTTPSHandler(context=admin_tls(state)))
    create = urllib.request.Request(SLICES, json.dumps(resource_slice).encode(), {"Content-Type": "application/json"})
    while True:
        with contextlib.suppress(OSError):  # the slice exists, or the API server is away
            client.open(create, timeout=5).close()
        time.sleep(POLL_SECONDS)
