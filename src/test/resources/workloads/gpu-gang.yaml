# Two Jobs of three pods, on nodes that have room for four.
---
apiVersion: batch/v1
kind: Job
metadata: {name: train-a}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    metadata: {labels: {app: train-a, scheduling.x-k8s.io/pod-group: train-a}}
    spec:
      schedulerName: topo-aware-scheduler
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      nodeSelector: {pool: gpu}
      containers: [{name: main, image: "localhost/busybox:lab", resources: {limits: {cpu: 24, memory: 96Gi, nvidia.com/gpu: 4, rdma.io/nic: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: train-b}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    metadata: {labels: {app: train-b, scheduling.x-k8s.io/pod-group: train-b}}
    spec:
      schedulerName: topo-aware-scheduler
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      nodeSelector: {pool: gpu}
      containers: [{name: main, image: "localhost/busybox:lab", resources: {limits: {cpu: 24, memory: 96Gi, nvidia.com/gpu: 4, rdma.io/nic: 4}}}]
---
apiVersion: scheduling.x-k8s.io/v1alpha1
kind: PodGroup
metadata: {name: train-a}
spec: {minMember: 3}
---
apiVersion: scheduling.x-k8s.io/v1alpha1
kind: PodGroup
metadata: {name: train-b}
spec: {minMember: 3}
