# A packet-processing pod whose CPUs, memory, huge pages and SR-IOV functions all come from one NUMA zone.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: du
spec:
  replicas: 2
  serviceName: du
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: du}
  template:
    metadata:
      labels: {app: du}
      annotations:
        # No two of them share a zone, and so its memory bandwidth.
        numaresources.io/zone-anti-affinity: app=du
    spec:
      schedulerName: topo-aware-scheduler
      nodeSelector: {example.com/pool: telco}
      initContainers:
        # A sidecar needs limits too, or the pod is not Guaranteed and nothing is pinned.
        - name: logs
          image: registry.k8s.io/pause:3.10
          restartPolicy: Always
          resources:
            limits: {cpu: 200m, memory: 128Mi}
      containers:
        - name: du
          image: registry.k8s.io/pause:3.10
          resources:
            limits: {cpu: "10", memory: 2Gi, hugepages-1Gi: 4Gi, intel.com/vf: "2"}
