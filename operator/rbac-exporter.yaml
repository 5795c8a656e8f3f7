# What the operator grants the exporters. It has no `escalate`, so it must hold these rights itself.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: numaresources-operator-exporter-rights
rules:
  - apiGroups: [""]
    resources: [nodes/configz, nodes/metrics]
    verbs: [get]
  - apiGroups: [topology.node.k8s.io]
    resources: [noderesourcetopologies]
    verbs: [create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: numaresources-operator-exporter-rights
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: numaresources-operator-exporter-rights
subjects:
  - kind: ServiceAccount
    name: numaresources-controller-manager
