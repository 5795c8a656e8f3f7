# Bind this to whatever scrapes the operator, the extender and the exporters.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: numaresources-metrics-reader
rules:
  - nonResourceURLs: [/metrics]
    verbs: [get]
