# The fields that `kubectl numa dump` writes, by kind. A field that is not named here is left out.
# `true` keeps all below a field, and a key that ends in `*` keeps the keys that start so.
metadata: &metadata
  name: true
  namespace: true
  uid: true
  creationTimestamp: true
  deletionTimestamp: true
  generation: true
  labels: true
  ownerReferences: {kind: true, name: true, uid: true}
  annotations: {"numaresources.io/*": true, kubernetes.io/config.mirror: true, "config.numa-operator.openshift.io/*": true}
container: &container
  name: true
  resources: true
  restartPolicy: true
  ports: {hostPort: true, hostIP: true, protocol: true}
  # Only the exporter's own settings, which the command picks out.
  env: true
containerState: &containerState {waiting: {reason: true}, terminated: {reason: true, exitCode: true}}
containerStatus: &containerStatus
  name: true
  containerID: true
  started: true
  restartCount: true
  state: *containerState
  lastState: *containerState
  allocatedResources: true
podSpec: &podSpec
  nodeName: true
  schedulerName: true
  schedulingGates: true
  schedulingGroup: true
  priority: true
  priorityClassName: true
  preemptionPolicy: true
  restartPolicy: true
  terminationGracePeriodSeconds: true
  nodeSelector: true
  affinity: true
  tolerations: true
  topologySpreadConstraints: true
  overhead: true
  resources: true
  resourceClaims: true
  volumes: {persistentVolumeClaim: {claimName: true}, emptyDir: true}
  initContainers: *container
  containers: *container
kinds:
  Node:
    metadata: *metadata
    spec: {taints: true, unschedulable: true}
    status:
      capacity: true
      allocatable: true
      conditions: {type: true, status: true, reason: true, lastHeartbeatTime: true}
      nodeInfo: {bootID: true, kubeletVersion: true}
  Pod:
    metadata: *metadata
    spec: *podSpec
    status:
      phase: true
      reason: true
      qosClass: true
      nominatedNodeName: true
      allocatedResources: true
      extendedResourceClaimStatus: true
      conditions: {type: true, status: true, reason: true, message: true, lastTransitionTime: true}
      initContainerStatuses: *containerStatus
      containerStatuses: *containerStatus
  NodeResourceTopology:
    metadata: {name: true, creationTimestamp: true, annotations: {"k8stopoawareschedwg/*": true, "topology.node.k8s.io/*": true}, managedFields: {time: true}}
    attributes: true
    topologyPolicies: true
    zones: true
  DaemonSet: {metadata: *metadata, spec: {template: {spec: *podSpec}}}
  Event: {metadata: {name: true, namespace: true}, reason: true, involvedObject: true, lastTimestamp: true}
  DeviceClass: {metadata: {name: true}, spec: {extendedResourceName: true}}
  PodDisruptionBudget: {metadata: {name: true, namespace: true}, spec: {selector: true}, status: {disruptionsAllowed: true}}
  PodGroup: {metadata: {name: true, namespace: true}, spec: {minMember: true}}
  PersistentVolumeClaim: {metadata: {name: true, namespace: true}, spec: {volumeName: true}}
  PersistentVolume: {metadata: {name: true}, spec: {nodeAffinity: true}}
  NUMAResourcesOperator: {metadata: *metadata, spec: true, status: true}
  NUMAResourcesScheduler: {metadata: *metadata, spec: true, status: true}
