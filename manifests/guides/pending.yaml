# A pod that stays Pending on nodes whose zones have at most 16 CPUs, although each node has more than 20 in all.
apiVersion: v1
kind: Pod
metadata:
  name: too-wide
  labels: {app: too-wide}
spec:
  schedulerName: topo-aware-scheduler
  containers:
    - name: main
      image: registry.k8s.io/pause:3.10
      resources:
        limits: {cpu: "20", memory: 1Gi}
