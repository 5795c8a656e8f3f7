renderContext:
  namespace: numaresources
  image: example.com/numaresources-operator:1.0.0
  platform:
    gitVersion: v1.34.3
    apiServerPorts: [443, 6443]
    apiServerByName: true
    apis: []
  pools: []
  nodes:
    - apiVersion: v1
      kind: Node
      metadata: {name: a, labels: {kubernetes.io/os: linux, accelerator: gpu}}
      status: {daemonEndpoints: {kubeletEndpoint: {Port: 12250}}}
    - {apiVersion: v1, kind: Node, metadata: {name: b, labels: {kubernetes.io/os: linux, hypershift.openshift.io/nodePool: edge}}}
spec:
  logLevel: Debug
  imagePullSecrets: [{name: mirror}]
  kubeletRootDir: /var/lib/k0s/kubelet/
  resources: {requests: {cpu: 50m, memory: 160Mi}}
  podExcludes:
    - {namespace: "kube-*", name: "$(NODE_NAME)"}
  nodeGroups:
    - nodeSelector: {accelerator: gpu}
      kubeletRootDir: /data/kubelet
      kubeletConfigFile: /data/kubelet/config.yaml
      resources: {limits: {memory: 256Mi}}
      config:
        podsFingerprinting: Enabled
        infoRefreshMode: PeriodicAndEvents
        infoRefreshPeriod: 1m30s
        tolerations: [{key: accelerator, operator: Exists}]
    - poolName: edge
      config: {podsFingerprinting: Disabled, infoRefreshMode: Events, infoRefreshPause: Enabled}
