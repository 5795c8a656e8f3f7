apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
leaderElection:
  leaderElect: true
  resourceNamespace: numa
  resourceName: numa-scheduler-leader
clientConnection:
  qps: 1000
  burst: 2000
percentageOfNodesToScore: 100
extenders:
- urlPrefix: "http://127.0.0.1:8888"
  filterVerb: filter
  prioritizeVerb: prioritize
  preemptVerb: preempt
  bindVerb: bind
  weight: 100
  nodeCacheCapable: true
  ignorable: false
  httpTimeout: "60s"
profiles:
- schedulerName: topo-aware-scheduler
  plugins:
    multiPoint:
      enabled:
      - name: TaintToleration
        weight: 90000000
      - name: NodeAffinity
        weight: 60000000
      - name: InterPodAffinity
        weight: 60000000
      - name: PodTopologySpread
        weight: 60000000
    score:
      disabled:
      - name: NodeResourcesBalancedAllocation
  pluginConfig:
  - name: PodTopologySpread
    args:
      defaultingType: List
  - name: NodeResourcesFit
    args:
      scoringStrategy:
        type: LeastAllocated
        resources:
        - name: cpu
          weight: 1
        - name: memory
          weight: 1
---
command: "/usr/local/bin/kube-scheduler --config=/etc/kubernetes/config.yaml --authentication-skip-lookup=true -v=2"
variables: {}
probes:
- /readyz
- /livez
rights:
- "[] [namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, replicationcontrollers, services] [get, list, watch]"
- "[apps] [replicasets, statefulsets] [get, list, watch]"
- "[policy] [poddisruptionbudgets] [get, list, watch]"
- "[resource.k8s.io] [deviceclasses, resourceclaims, resourceslices] [get, list, watch]"
- "[storage.k8s.io] [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments] [get, list, watch]"
- "[topology.node.k8s.io] [noderesourcetopologies] [get, list, watch]"
- "[scheduling.x-k8s.io] [podgroups] [list, watch]"
- "[] [bindings, pods/binding] [create]"
- "[] [pods/status] [patch, update]"
- "[] [pods] [delete]"
- "[] [persistentvolumeclaims, persistentvolumes] [patch, update]"
- "[] [events] [create, patch, update]"
- "[events.k8s.io] [events] [create, patch, update]"
- "[authentication.k8s.io] [tokenreviews] [create]"
- "[authorization.k8s.io] [subjectaccessreviews] [create]"
- "[resource.k8s.io] [resourceclaims, resourceclaims/status] [patch, update]"
- "[resource.k8s.io] [resourceclaims/binding] [patch, update]"
- "[] [pods/finalizers] [update]"
