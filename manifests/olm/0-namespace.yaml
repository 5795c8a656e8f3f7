apiVersion: v1
kind: Namespace
metadata:
  name: openshift-numaresources
  labels:
    # The exporter mounts host paths.
    pod-security.kubernetes.io/enforce: privileged
    security.openshift.io/scc.podSecurityLabelSync: "false"
