# Every spec field of OpenShift's CRDs, with values that they accept, sensible or not.
apiVersion: nodetopology.openshift.io/v1
kind: NUMAResourcesOperator
metadata:
  name: numaresourcesoperator
spec:
  imageSpec: not an image
  logLevel: ""
  podExcludes: [{namespace: "kube-*", name: "*"}, {}]
  nodeGroups:
    - {}
    - poolName: ""
      annotations: {config.node.openshift-kni.io/selinux-policy: custom}
      machineConfigPoolSelector:
        matchLabels: {a: b}
        matchExpressions: [{key: a, operator: Near, values: [b]}]
      config:
        infoRefreshMode: PeriodicAndEvents
        infoRefreshPause: Enabled
        infoRefreshPeriod: soon
        numaPlacement: none
        podsFingerprinting: EnabledExclusiveResources
        tolerations: [{key: a, operator: Gt, value: "1", effect: NoExecute, tolerationSeconds: -1}]
---
apiVersion: nodetopology.openshift.io/v1
kind: NUMAResourcesScheduler
metadata:
  name: numaresourcesscheduler
spec:
  imageSpec: ""
  logLevel: ""
  schedulerName: ""
  cacheResyncDebug: DumpJSONFile
  cacheResyncDetection: Aggressive
  cacheResyncPeriod: soon
  preemptionMode: Disabled
  replicas: 2147483647
  schedulerInformer: Shared
  scoringStrategy:
    type: BalancedAllocation
    resources: [{name: cpu, weight: -1}, {name: cpu}, {name: "", weight: 9223372036854775807}]
---
apiVersion: nodetopology.openshift.io/v1alpha1
kind: NUMAResourcesOperator
metadata:
  name: numaresourcesoperator
spec:
  nodeGroups: [{disablePodsFingerprinting: true}]
---
apiVersion: nodetopology.openshift.io/v1alpha1
kind: NUMAResourcesScheduler
metadata:
  name: numaresourcesscheduler
spec:
  imageSpec: registry.example.com/scheduler:v4.12
