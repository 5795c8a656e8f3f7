apiVersion: apps/v1
kind: Deployment
metadata:
  name: numa-deployment-1
  namespace: default
spec:
  selector:
    matchLabels: {app: numa-deployment-1}
  template:
    metadata:
      labels: {app: numa-deployment-1}
    spec:
      schedulerName: topo-aware-scheduler
      containers:
        - {name: ctnr, image: "localhost/busybox:lab", resources: {limits: {cpu: "8", memory: 100Mi}}}
        - {name: ctnr2, image: "localhost/busybox:lab", resources: {limits: {cpu: "6", memory: 100Mi}}}
