# What a user of OpenShift's guide has: a pool, and the two resources.
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  name: worker
  labels:
    pools.operator.machineconfiguration.openshift.io/worker: ""
spec:
  nodeSelector:
    matchLabels:
      node-role.kubernetes.io/worker: ""
status:
  conditions:
    - {type: Updated, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
---
apiVersion: nodetopology.openshift.io/v1
kind: NUMAResourcesOperator
metadata:
  name: numaresourcesoperator
spec:
  nodeGroups:
    - machineConfigPoolSelector:
        matchLabels:
          pools.operator.machineconfiguration.openshift.io/worker: ""
      config:
        infoRefreshMode: Periodic
        infoRefreshPeriod: 10s
        podsFingerprinting: Enabled
---
apiVersion: nodetopology.openshift.io/v1
kind: NUMAResourcesScheduler
metadata:
  name: numaresourcesscheduler
spec:
  imageSpec: registry.example.com/scheduler:v1.34.3
