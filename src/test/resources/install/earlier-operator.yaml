# Shaped like what OpenShift's operator leaves behind, with idle containers. Selectors and a roleRef differ from ours.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: numaresourcesoperator-worker
  namespace: openshift-numaresources
spec:
  selector:
    matchLabels: {name: resource-topology, generation: earlier}
  template:
    metadata:
      labels: {name: resource-topology, generation: earlier}
    spec:
      containers:
        - {name: resource-topology-exporter, image: "localhost/busybox:lab"}
        - {name: shared-pool-container, image: "localhost/busybox:lab"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: numaresourcesoperator-dropped-pool
  namespace: openshift-numaresources
spec:
  selector:
    matchLabels: {name: resource-topology}
  template:
    metadata:
      labels: {name: resource-topology}
    spec:
      nodeSelector: {kubernetes.io/hostname: node-1}
      containers:
        - {name: resource-topology-exporter, image: "localhost/busybox:lab"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: secondary-scheduler
  namespace: openshift-numaresources
spec:
  selector:
    matchLabels: {app: secondary-scheduler}
  template:
    metadata:
      labels: {app: secondary-scheduler}
    spec:
      containers:
        - {name: secondary-scheduler, image: "localhost/busybox:lab"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rte
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: earlier-rte}
subjects:
  - {kind: ServiceAccount, name: rte, namespace: openshift-numaresources}
