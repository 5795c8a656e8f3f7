renderContext:
  namespace: numaresources
  image: example.com/numaresources-operator:1.0.0
  platform:
    gitVersion: v1.34.3
    apiServerPorts: [443, 6443]
    apis:
      - admissionregistration.k8s.io/v1/validatingadmissionpolicies
  pools: []
  nodes:
    - {apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/os: linux}}}
spec: {}
