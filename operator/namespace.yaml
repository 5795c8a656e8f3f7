apiVersion: v1
kind: Namespace
metadata:
  name: numaresources
  annotations:
    # OpenShift's workload partitioning then keeps these pods on the reserved CPUs.
    workload.openshift.io/allowed: management
  labels:
    # The exporter mounts host paths, which no stricter level allows. Every other pod here passes `restricted`.
    pod-security.kubernetes.io/enforce: privileged
