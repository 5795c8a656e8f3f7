# A service that stays up through a drain: two replicas, of which one may be down at a time.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels: {app: gateway}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      schedulerName: topo-aware-scheduler
      containers:
        - name: main
          image: registry.k8s.io/pause:3.10
          resources:
            limits: {cpu: "4", memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: gateway}
