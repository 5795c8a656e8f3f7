renderContext:
  namespace: openshift-numaresources
  image: example.com/numaresources-operator:1.0.0
  platform:
    gitVersion: v1.31.6
    apiServerPorts: [443, 6443]
    apis:
      - admissionregistration.k8s.io/v1/validatingadmissionpolicies
      - machineconfiguration.openshift.io/v1/machineconfigpools
      - monitoring.coreos.com/v1/servicemonitors
      - security.openshift.io/v1/securitycontextconstraints
  pools:
    - metadata: {name: worker, labels: {pools.operator.machineconfiguration.openshift.io/worker: ""}}
      spec: {nodeSelector: {matchLabels: {node-role.kubernetes.io/worker: ""}}}
      status:
        conditions:
          - {type: Updated, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
  nodes:
    - {apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/os: linux, node-role.kubernetes.io/worker: ""}}}
spec:
  nodeGroups:
    - machineConfigPoolSelector:
        matchLabels: {pools.operator.machineconfiguration.openshift.io/worker: ""}
      annotations: {config.node.openshift-kni.io/selinux-policy: custom}
