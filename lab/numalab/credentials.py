"""The cluster's certificates and kubeconfig files."""

import ssl
from pathlib import Path

from numalab.system import run, write

API_IP = "10.96.0.1"  # the `kubernetes` Service, as a real address: there is no kube-proxy


def certificate(state: Path, name: str, subject: str, *extensions: str) -> None:
    pki = state / "pki"
    signer = ["-CA", pki / "ca.crt", "-CAkey", pki / "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    # RSA, because some Java clients need an extra library to read EC keys.
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "30", "-subj", subject]
    files = ["-keyout", pki / f"{name}.key", "-out", pki / f"{name}.crt"]
    run(*request, *files, *([] if name == "ca" else signer), *extensions)


def kubeconfig(state: Path, name: str, subject: str) -> Path:
    certificate(state, name, subject)
    pki, path = state / "pki", state / f"{name}.kubeconfig"
    cluster = {"server": f"https://{API_IP}", "certificate-authority": f"{pki}/ca.crt"}
    user = {"client-certificate": f"{pki}/{name}.crt", "client-key": f"{pki}/{name}.key"}
    write(
        path,
        {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": name, "user": user}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": name}}],
        },
    )
    return path


def admin_tls(state: Path) -> ssl.SSLContext:
    tls = ssl.create_default_context(cafile=state / "pki/ca.crt")
    tls.load_cert_chain(state / "pki/admin.crt", state / "pki/admin.key")
    return tls
