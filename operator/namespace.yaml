apiVersion: v1
kind: Namespace
metadata:
  name: numaresources
  labels:
    # The exporter mounts host paths, which no stricter level allows. Every other pod here passes `restricted`.
    pod-security.kubernetes.io/enforce: privileged
