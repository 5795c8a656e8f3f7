"""A device plugin for devices that do not exist. It runs inside a node, under Debian's Python for python3-grpcio."""

import contextlib
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc  # type: ignore[import-not-found, import-untyped, unused-ignore]

from numalab import devices
from numalab.protobuf import field, values

SOCKETS = Path("/var/lib/kubelet/device-plugins")
POLL_SECONDS = 0.3


class Plugin:
    def __init__(self, home: Path, resource: str, socket: Path) -> None:
        self.home, self.resource, self.socket = home, resource, socket

    def list_and_watch(self, _request: bytes, context: Any) -> Iterator[bytes]:
        sent = None
        while context.is_active():
            listed = b"".join(field(1, _encode(d)) for d in devices.load(self.home) if d["resource"] == self.resource)
            if listed != sent:
                sent = listed
                yield listed
            time.sleep(POLL_SECONDS)

    def serve_once(self) -> None:
        """Serves until the kubelet deletes the socket, which it does whenever it starts."""
        methods = {
            "GetDevicePluginOptions": grpc.unary_unary_rpc_method_handler(lambda _request, _context: b""),
            "ListAndWatch": grpc.unary_stream_rpc_method_handler(self.list_and_watch),
            "Allocate": grpc.unary_unary_rpc_method_handler(_allocate),
        }
        handler = grpc.method_handlers_generic_handler("v1beta1.DevicePlugin", methods)
        server = grpc.server(ThreadPoolExecutor(4), handlers=[handler])
        server.add_insecure_port(f"unix:{self.socket}")
        server.start()
        try:
            with grpc.insecure_channel(f"unix:{SOCKETS}/kubelet.sock", [("grpc.default_authority", "localhost")]) as to:
                request = field(1, "v1beta1") + field(2, self.socket.name) + field(3, self.resource)
                to.unary_unary("/v1beta1.Registration/Register")(request, timeout=30)
            while self.socket.exists():
                time.sleep(POLL_SECONDS)
        finally:
            server.stop(0).wait()

    def serve(self) -> None:
        while True:
            with contextlib.suppress(grpc.RpcError):  # the kubelet is not listening yet
                self.serve_once()
            time.sleep(POLL_SECONDS)


def _encode(device: devices.Device) -> bytes:
    topology = b"".join(field(1, field(1, zone)) for zone in device["numaNodes"])
    health = "Healthy" if device["healthy"] else "Unhealthy"
    return field(1, device["id"]) + field(2, health) + (field(3, topology) if topology else b"")


def _allocate(request: bytes, _context: Any) -> bytes:
    """One answer for each container, which names its devices in a variable."""
    return b"".join(
        field(1, field(1, field(1, "LAB_DEVICES") + field(2, b",".join(values(container, 1)))))
        for container in values(request, 1)
    )


def serve(home: Path, resource: str) -> None:
    SOCKETS.mkdir(parents=True, exist_ok=True)
    Plugin(home, resource, SOCKETS / f"{resource.replace('/', '_')}.sock").serve()
