# Two workers that start together or not at all. Each has its GPUs, its NIC and its CPUs in one NUMA zone.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  parallelism: 2
  completions: 2
  completionMode: Indexed
  template:
    metadata:
      labels:
        app: train
        pod-group.scheduling.sigs.k8s.io/name: train
        pod-group.scheduling.sigs.k8s.io/min-available: "2"
      annotations:
        numaresources.io/topology-policy: single-numa-node
    spec:
      schedulerName: topo-aware-scheduler
      nodeSelector: {nvidia.com/gpu.present: "true"}
      restartPolicy: Never
      containers:
        - name: worker
          image: registry.k8s.io/pause:3.10
          resources:
            limits: {cpu: "8", memory: 16Gi, nvidia.com/gpu: "4", rdma.io/nic: "1"}
