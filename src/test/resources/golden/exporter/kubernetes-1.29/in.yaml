renderContext:
  namespace: numaresources
  image: example.com/numaresources-operator:1.0.0
  platform:
    gitVersion: v1.29.4+k3s1
    apiServerPorts: [443, 6443]
    apis: []
  pools: []
  nodes:
    - {apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/os: linux, node-role.kubernetes.io/worker: ""}}}
spec:
  kubeletConfigFile: /var/lib/kubelet/config.yaml
  nodeGroups:
    - poolName: worker
