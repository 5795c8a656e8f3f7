apiVersion: v1
kind: Namespace
metadata:
  name: openshift-numaresources
  annotations:
    # OpenShift's workload partitioning then keeps these pods on the reserved CPUs.
    workload.openshift.io/allowed: management
  labels:
    # The exporter mounts host paths.
    pod-security.kubernetes.io/enforce: privileged
    security.openshift.io/scc.podSecurityLabelSync: "false"
