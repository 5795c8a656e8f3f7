"""etcd and the control plane, in a box whose bridge joins the nodes. Nothing joins it to the host."""

import urllib.request
from pathlib import Path

from numalab import box
from numalab.box import CONTROL
from numalab.credentials import API_IP, admin_tls, certificate, kubeconfig
from numalab.system import NUMA_CLUSTER, flags, run, wait_for

BRIDGE_IP = "10.200.0.1"  # node number n is 10.200.0.n and its pods are 10.244.n.0/24


def start(state: Path) -> None:
    home, pki = state / CONTROL, state / "pki"
    home.mkdir()
    pki.mkdir()
    box.start(state, CONTROL)
    box.ip(state, CONTROL, "link add br0 address 02:00:00:00:00:01 type bridge", "link set br0 up")
    box.ip(state, CONTROL, f"addr add {BRIDGE_IP}/24 dev br0", f"addr add {API_IP}/32 dev lo")
    box.add_service(home, "etcd", "etcd", f"--data-dir={home}/etcd", "--unsafe-no-fsync")
    certificate(state, "ca", "/CN=lab-ca")
    names = f"subjectAltName=IP:{API_IP},IP:{BRIDGE_IP},IP:127.0.0.1,DNS:kubernetes.default.svc"
    certificate(state, "apiserver", "/CN=apiserver", "-addext", names)
    certificate(state, "tokens", "/CN=service-account-tokens")
    kubeconfig(state, "admin", "/O=system:masters/CN=admin")
    box.add_service(home, "kube-apiserver", "kube-apiserver", *_api_server_flags(pki))
    controllers = {
        "kube-scheduler": [],
        "kube-controller-manager": flags(
            root_ca_file=pki / "ca.crt",
            service_account_private_key_file=pki / "tokens.key",
            use_service_account_credentials="true",
            flex_volume_plugin_dir=home / "volume-plugins",
            kube_api_qps=200,
            kube_api_burst=300,
        ),
    }
    credentials = {name: kubeconfig(state, name, f"/CN=system:{name}") for name in controllers}
    await_text(state, "/readyz", "ok")
    for name, own_flags in controllers.items():
        common = flags(kubeconfig=credentials[name], leader_elect="false", secure_port=0)
        box.add_service(home, name, name, *own_flags, *common)


def await_text(state: Path, path: str, *texts: str) -> None:
    """Waits until the answer to GET path contains all the texts."""
    run(*box.inside(state, CONTROL), *NUMA_CLUSTER, "_wait", state, path, *texts)


def poll(state: Path, path: str, texts: list[str]) -> None:
    """The half of await_text that runs in the control box's network."""
    client = urllib.request.build_opener(urllib.request.HTTPSHandler(context=admin_tls(state)))

    def answered() -> bool:
        answer = client.open(f"https://{API_IP}{path}", timeout=5).read().decode()
        return all(text in answer for text in texts)

    wait_for(path, answered)


def _api_server_flags(pki: Path) -> list[str]:
    return flags(
        etcd_servers="http://127.0.0.1:2379",
        secure_port=443,
        advertise_address=BRIDGE_IP,
        service_cluster_ip_range="10.96.0.0/16",
        authorization_mode="Node,RBAC",
        enable_admission_plugins="NodeRestriction,OwnerReferencesPermissionEnforcement",
        allow_privileged="true",
        client_ca_file=pki / "ca.crt",
        tls_cert_file=pki / "apiserver.crt",
        tls_private_key_file=pki / "apiserver.key",
        kubelet_preferred_address_types="InternalIP",
        kubelet_client_certificate=pki / "admin.crt",
        kubelet_client_key=pki / "admin.key",
        service_account_issuer="https://kubernetes.default.svc",
        service_account_key_file=pki / "tokens.crt",
        service_account_signing_key_file=pki / "tokens.key",
    )
