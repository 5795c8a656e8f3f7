# A pod gets exclusive CPUs in one NUMA zone when it asks for whole CPUs and its requests equal its limits.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: numa-workload
spec:
  replicas: 1
  selector:
    matchLabels:
      app: numa-workload
  template:
    metadata:
      labels:
        app: numa-workload
    spec:
      schedulerName: topo-aware-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: main
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: "4", memory: 256Mi}
            limits: {cpu: "4", memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
