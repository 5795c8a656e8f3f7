# A resource and its revisions as commit d795fef stored them: two good revisions, then a failed trial. Never regenerate it.
---
apiVersion: "nodetopology.openshift.io/v1"
kind: "NUMAResourcesScheduler"
metadata:
  generation: 3
  name: "numaresourcesscheduler"
  uid: "the-resource"
spec:
  imageSpec: "bad:1"
  logLevel: "Debug"
status:
  conditions:
  - lastTransitionTime: "2030-01-01T00:00:08Z"
    message: ""
    observedGeneration: 3
    reason: "Available"
    status: "True"
    type: "Available"
  - lastTransitionTime: "2030-01-01T00:00:57Z"
    message: ""
    observedGeneration: 3
    reason: "Progressing"
    status: "False"
    type: "Progressing"
  - lastTransitionTime: "2030-01-01T00:00:57Z"
    message: "Revision 1917217bcc (bad:1) failed its trial run: container secondary-scheduler\
      \ exited with code 1: panic: boom. Rolled back to revision 7fb1165657. Correct\
      \ the spec, or change the annotation numaresources.io/retry to try it again."
    observedGeneration: 3
    reason: "RolledBack"
    status: "True"
    type: "Degraded"
  - lastTransitionTime: "2030-01-01T00:00:57Z"
    message: ""
    observedGeneration: 3
    reason: "Upgradeable"
    status: "True"
    type: "Upgradeable"
  - lastTransitionTime: "2030-01-01T00:00:54Z"
    message: "bad:1 holds OpenShift 4.21 and takes its configuration. The extender\
      \ prevents the wrong binds of the image's NodeResourceTopologyMatch plugin but\
      \ cannot undo its needless waits; removing spec.imageSpec ends them."
    observedGeneration: 3
    reason: "Compatible"
    status: "True"
    type: "Compatible"
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    message: ""
    observedGeneration: 3
    reason: "DedicatedInformerActive"
    status: "False"
    type: "DedicatedInformerActive"
  observedGeneration: 3
  deployment:
    namespace: "numa"
    name: "secondary-scheduler"
  schedulerName: "topo-aware-scheduler"
  cacheResyncPeriod: "5s"
  currentRevision:
    name: "7fb1165657"
    image:
      requested: "registry.k8s.io/kube-scheduler:v1.34.3"
      reference: "registry.k8s.io/kube-scheduler:v1.34.3"
      id: "sha256:00000000000000000000000000000000000000000000000000000000e7bc8b2a"
      binary: "/bin/kube-scheduler"
      version: "kube-scheduler 1.34.3"
    goodSince: "2030-01-01T00:00:40Z"
  lastGoodRevision:
    name: "7fb1165657"
    image:
      requested: "registry.k8s.io/kube-scheduler:v1.34.3"
      reference: "registry.k8s.io/kube-scheduler:v1.34.3"
      id: "sha256:00000000000000000000000000000000000000000000000000000000e7bc8b2a"
      binary: "/bin/kube-scheduler"
      version: "kube-scheduler 1.34.3"
    goodSince: "2030-01-01T00:00:40Z"
  previousRevision:
    name: "53ac78df9a"
    image:
      requested: "registry.k8s.io/kube-scheduler:v1.34.3"
      reference: "registry.k8s.io/kube-scheduler:v1.34.3"
      id: "sha256:00000000000000000000000000000000000000000000000000000000e7bc8b2a"
      binary: "/bin/kube-scheduler"
      version: "kube-scheduler 1.34.3"
    goodSince: "2030-01-01T00:00:09Z"
  rollout:
    stage: "Failed"
    since: "2030-01-01T00:00:57Z"
    inputs: "d3144b859c"
    image:
      requested: "bad:1"
      reference: "bad:1"
      id: "sha256:00000000000000000000000000000000000000000000000000000000059295fc"
      binary: "/bin/kube-scheduler"
      version: "OpenShift 4.21"
    revision: "1917217bcc"
    failures: 1
    reason: "RolledBack"
    message: "Revision 1917217bcc (bad:1) failed its trial run: container secondary-scheduler\
      \ exited with code 1: panic: boom. Rolled back to revision 7fb1165657. Correct\
      \ the spec, or change the annotation numaresources.io/retry to try it again."
  relatedObjects:
  - group: ""
    resource: "serviceaccounts"
    namespace: "numa"
    name: "secondary-scheduler"
  - group: "rbac.authorization.k8s.io"
    resource: "clusterroles"
    name: "topology-aware-scheduler"
  - group: "rbac.authorization.k8s.io"
    resource: "clusterrolebindings"
    name: "topology-aware-scheduler"
  - group: "rbac.authorization.k8s.io"
    resource: "roles"
    namespace: "numa"
    name: "topology-aware-scheduler-leader-elect"
  - group: "rbac.authorization.k8s.io"
    resource: "rolebindings"
    namespace: "numa"
    name: "topology-aware-scheduler-leader-elect"
  - group: "networking.k8s.io"
    resource: "networkpolicies"
    namespace: "numa"
    name: "scheduler-egress-to-api-server"
  - group: "networking.k8s.io"
    resource: "networkpolicies"
    namespace: "numa"
    name: "ingress-to-scheduler-metrics"
  - group: "networking.k8s.io"
    resource: "networkpolicies"
    namespace: "numa"
    name: "scheduler-default-deny-all"
  - group: "coordination.k8s.io"
    resource: "leases"
    namespace: "numa"
    name: "numa-scheduler-leader"
  - group: ""
    resource: "configmaps"
    namespace: "numa"
    name: "topo-aware-scheduler-config-7fb1165657"
  - group: ""
    resource: "configmaps"
    namespace: "numa"
    name: "topo-aware-scheduler-config-53ac78df9a"
  - group: "apps"
    resource: "deployments"
    namespace: "numa"
    name: "secondary-scheduler"
  - group: ""
    resource: "configmaps"
    namespace: "numa"
    name: "topo-aware-scheduler-config"
  - group: "policy"
    resource: "poddisruptionbudgets"
    namespace: "numa"
    name: "secondary-scheduler"
---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  creationTimestamp: "2030-01-01T00:01:14Z"
  labels:
    app: "secondary-scheduler"
  name: "topo-aware-scheduler-config-7fb1165657"
  namespace: "numa"
  ownerReferences:
  - apiVersion: "v1"
    kind: "NUMAResourcesScheduler"
    uid: "the-resource"
data:
  config.yaml: |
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
    podInitialBackoffSeconds: 1
    podMaxBackoffSeconds: 1
    extenders:
    - urlPrefix: "http://127.0.0.1:8888"
      filterVerb: filter
      prioritizeVerb: prioritize
      preemptVerb: preempt
      bindVerb: bind
      weight: 100
      nodeCacheCapable: true
      ignorable: false
      httpTimeout: "10s"
    profiles:
    - schedulerName: topo-aware-scheduler
      plugins:
        multiPoint:
          enabled:
          - name: TaintToleration
            weight: 18000
          - name: NodeAffinity
            weight: 12000
          - name: InterPodAffinity
            weight: 12000
          - name: PodTopologySpread
            weight: 12000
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
  revision.json: "{\"image\":{\"requested\":\"registry.k8s.io/kube-scheduler:v1.34.3\"\
    ,\"reference\":\"registry.k8s.io/kube-scheduler:v1.34.3\",\"id\":\"sha256:00000000000000000000000000000000000000000000000000000000e7bc8b2a\"\
    ,\"binary\":\"/bin/kube-scheduler\",\"version\":\"kube-scheduler 1.34.3\"},\"\
    schedulerName\":\"topo-aware-scheduler\",\"cacheResyncPeriod\":\"5s\",\"dedicatedInformer\"\
    :false,\"config\":\"apiVersion: kubescheduler.config.k8s.io/v1\\nkind: KubeSchedulerConfiguration\\\
    nleaderElection:\\n  leaderElect: true\\n  resourceNamespace: numa\\n  resourceName:\
    \ numa-scheduler-leader\\nclientConnection:\\n  qps: 1000\\n  burst: 2000\\npercentageOfNodesToScore:\
    \ 100\\npodInitialBackoffSeconds: 1\\npodMaxBackoffSeconds: 1\\nextenders:\\n-\
    \ urlPrefix: \\\"http://127.0.0.1:8888\\\"\\n  filterVerb: filter\\n  prioritizeVerb:\
    \ prioritize\\n  preemptVerb: preempt\\n  bindVerb: bind\\n  weight: 100\\n  nodeCacheCapable:\
    \ true\\n  ignorable: false\\n  httpTimeout: \\\"10s\\\"\\nprofiles:\\n- schedulerName:\
    \ topo-aware-scheduler\\n  plugins:\\n    multiPoint:\\n      enabled:\\n    \
    \  - name: TaintToleration\\n        weight: 18000\\n      - name: NodeAffinity\\\
    n        weight: 12000\\n      - name: InterPodAffinity\\n        weight: 12000\\\
    n      - name: PodTopologySpread\\n        weight: 12000\\n    score:\\n     \
    \ disabled:\\n      - name: NodeResourcesBalancedAllocation\\n  pluginConfig:\\\
    n  - name: PodTopologySpread\\n    args:\\n      defaultingType: List\\n  - name:\
    \ NodeResourcesFit\\n    args:\\n      scoringStrategy:\\n        type: LeastAllocated\\\
    n        resources:\\n        - name: cpu\\n          weight: 1\\n        - name:\
    \ memory\\n          weight: 1\\n\",\"template\":{\"metadata\":{\"annotations\"\
    :{\"configmap.hash\":\"{revision}\",\"kubectl.kubernetes.io/default-container\"\
    :\"secondary-scheduler\"},\"labels\":{\"app\":\"secondary-scheduler\",\"numaresources.io/revision\"\
    :\"{revision}\"}},\"spec\":{\"affinity\":{\"nodeAffinity\":{\"preferredDuringSchedulingIgnoredDuringExecution\"\
    :[{\"preference\":{\"matchExpressions\":[{\"key\":\"node-role.kubernetes.io/control-plane\"\
    ,\"operator\":\"Exists\"}]},\"weight\":1}]},\"podAntiAffinity\":{\"preferredDuringSchedulingIgnoredDuringExecution\"\
    :[{\"podAffinityTerm\":{\"labelSelector\":{\"matchLabels\":{\"app\":\"secondary-scheduler\"\
    ,\"numaresources.io/revision\":\"{revision}\"}},\"topologyKey\":\"kubernetes.io/hostname\"\
    },\"weight\":100}]}},\"containers\":[{\"args\":[\"--config=/etc/kubernetes/config.yaml\"\
    ,\"--authentication-skip-lookup=true\",\"-v=4\"],\"command\":[\"/bin/kube-scheduler\"\
    ],\"image\":\"registry.k8s.io/kube-scheduler:v1.34.3\",\"imagePullPolicy\":\"\
    IfNotPresent\",\"livenessProbe\":{\"failureThreshold\":6,\"httpGet\":{\"path\"\
    :\"/livez\",\"port\":10259,\"scheme\":\"HTTPS\"},\"initialDelaySeconds\":60,\"\
    periodSeconds\":10,\"timeoutSeconds\":3},\"name\":\"secondary-scheduler\",\"ports\"\
    :[{\"containerPort\":10259,\"name\":\"https\"}],\"readinessProbe\":{\"failureThreshold\"\
    :3,\"httpGet\":{\"path\":\"/readyz\",\"port\":10259,\"scheme\":\"HTTPS\"},\"periodSeconds\"\
    :1,\"timeoutSeconds\":3},\"resources\":{\"requests\":{\"cpu\":\"150m\",\"memory\"\
    :\"500Mi\"}},\"securityContext\":{\"allowPrivilegeEscalation\":false,\"capabilities\"\
    :{\"drop\":[\"ALL\"]},\"readOnlyRootFilesystem\":true},\"terminationMessagePolicy\"\
    :\"FallbackToLogsOnError\",\"volumeMounts\":[{\"mountPath\":\"/etc/kubernetes\"\
    ,\"name\":\"config\",\"readOnly\":true}]},{\"args\":[\"@/app/launcher/extender\"\
    ],\"env\":[{\"name\":\"NAMESPACE\",\"valueFrom\":{\"fieldRef\":{\"apiVersion\"\
    :\"v1\",\"fieldPath\":\"metadata.namespace\"}}},{\"name\":\"POD_NAME\",\"valueFrom\"\
    :{\"fieldRef\":{\"apiVersion\":\"v1\",\"fieldPath\":\"metadata.name\"}}},{\"name\"\
    :\"EXTENDER_SETTINGS\",\"value\":\"{\\\"schedulerName\\\":\\\"topo-aware-scheduler\\\
    \",\\\"leaseName\\\":\\\"numa-scheduler-leader\\\",\\\"strategy\\\":\\\"LeastAllocated\\\
    \",\\\"resourceWeights\\\":{},\\\"requireRestartSafety\\\":false,\\\"wakeByAnnotation\\\
    \":false,\\\"debug\\\":true}\"}],\"image\":\"operator:1\",\"imagePullPolicy\"\
    :\"IfNotPresent\",\"livenessProbe\":{\"failureThreshold\":6,\"httpGet\":{\"path\"\
    :\"/healthz\",\"port\":8081,\"scheme\":\"HTTP\"},\"initialDelaySeconds\":60,\"\
    periodSeconds\":10,\"timeoutSeconds\":3},\"name\":\"extender\",\"ports\":[{\"\
    containerPort\":8443,\"name\":\"metrics\"}],\"readinessProbe\":{\"failureThreshold\"\
    :3,\"httpGet\":{\"path\":\"/readyz\",\"port\":8081,\"scheme\":\"HTTP\"},\"periodSeconds\"\
    :1,\"timeoutSeconds\":3},\"resources\":{\"requests\":{\"cpu\":\"400m\",\"memory\"\
    :\"128Mi\"}},\"securityContext\":{\"allowPrivilegeEscalation\":false,\"capabilities\"\
    :{\"drop\":[\"ALL\"]},\"readOnlyRootFilesystem\":true},\"terminationMessagePolicy\"\
    :\"FallbackToLogsOnError\"}],\"enableServiceLinks\":false,\"nodeSelector\":{\"\
    kubernetes.io/os\":\"linux\"},\"priorityClassName\":\"system-node-critical\",\"\
    securityContext\":{\"runAsGroup\":65532,\"runAsNonRoot\":true,\"runAsUser\":65532,\"\
    seccompProfile\":{\"type\":\"RuntimeDefault\"}},\"serviceAccountName\":\"secondary-scheduler\"\
    ,\"tolerations\":[{\"effect\":\"NoSchedule\",\"key\":\"node-role.kubernetes.io/control-plane\"\
    ,\"operator\":\"Exists\"},{\"effect\":\"NoSchedule\",\"key\":\"node-role.kubernetes.io/master\"\
    ,\"operator\":\"Exists\"}],\"volumes\":[{\"configMap\":{\"name\":\"topo-aware-scheduler-config-{revision}\"\
    },\"name\":\"config\"}]}},\"rules\":[{\"apiGroups\":[\"\"],\"resources\":[\"namespaces\"\
    ,\"nodes\",\"persistentvolumeclaims\",\"persistentvolumes\",\"pods\",\"replicationcontrollers\"\
    ,\"services\"],\"verbs\":[\"get\",\"list\",\"watch\"]},{\"apiGroups\":[\"apps\"\
    ],\"resources\":[\"replicasets\",\"statefulsets\"],\"verbs\":[\"get\",\"list\"\
    ,\"watch\"]},{\"apiGroups\":[\"policy\"],\"resources\":[\"poddisruptionbudgets\"\
    ],\"verbs\":[\"get\",\"list\",\"watch\"]},{\"apiGroups\":[\"resource.k8s.io\"\
    ],\"resources\":[\"deviceclasses\",\"resourceclaims\",\"resourceslices\"],\"verbs\"\
    :[\"get\",\"list\",\"watch\"]},{\"apiGroups\":[\"storage.k8s.io\"],\"resources\"\
    :[\"csidrivers\",\"csinodes\",\"csistoragecapacities\",\"storageclasses\",\"volumeattachments\"\
    ],\"verbs\":[\"get\",\"list\",\"watch\"]},{\"apiGroups\":[\"topology.node.k8s.io\"\
    ],\"resources\":[\"noderesourcetopologies\"],\"verbs\":[\"get\",\"list\",\"watch\"\
    ]},{\"apiGroups\":[\"\"],\"resources\":[\"bindings\",\"pods/binding\"],\"verbs\"\
    :[\"create\"]},{\"apiGroups\":[\"\"],\"resources\":[\"pods/status\"],\"verbs\"\
    :[\"patch\",\"update\"]},{\"apiGroups\":[\"\"],\"resources\":[\"pods\"],\"verbs\"\
    :[\"delete\"]},{\"apiGroups\":[\"\"],\"resources\":[\"persistentvolumeclaims\"\
    ,\"persistentvolumes\"],\"verbs\":[\"patch\",\"update\"]},{\"apiGroups\":[\"\"\
    ],\"resources\":[\"events\"],\"verbs\":[\"create\",\"patch\",\"update\"]},{\"\
    apiGroups\":[\"events.k8s.io\"],\"resources\":[\"events\"],\"verbs\":[\"create\"\
    ,\"patch\",\"update\"]},{\"apiGroups\":[\"authentication.k8s.io\"],\"resources\"\
    :[\"tokenreviews\"],\"verbs\":[\"create\"]},{\"apiGroups\":[\"authorization.k8s.io\"\
    ],\"resources\":[\"subjectaccessreviews\"],\"verbs\":[\"create\"]},{\"apiGroups\"\
    :[\"resource.k8s.io\"],\"resources\":[\"resourceclaims\",\"resourceclaims/status\"\
    ],\"verbs\":[\"patch\",\"update\"]},{\"apiGroups\":[\"\"],\"resources\":[\"pods/finalizers\"\
    ],\"verbs\":[\"update\"]}]}"
immutable: true
---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  creationTimestamp: "2030-01-01T00:01:14Z"
  labels:
    app: "secondary-scheduler"
  name: "topo-aware-scheduler-config-53ac78df9a"
  namespace: "numa"
  ownerReferences:
  - apiVersion: "v1"
    kind: "NUMAResourcesScheduler"
    uid: "the-resource"
data:
  config.yaml: |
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
    podInitialBackoffSeconds: 1
    podMaxBackoffSeconds: 1
    extenders:
    - urlPrefix: "http://127.0.0.1:8888"
      filterVerb: filter
      prioritizeVerb: prioritize
      preemptVerb: preempt
      bindVerb: bind
      weight: 100
      nodeCacheCapable: true
      ignorable: false
      httpTimeout: "10s"
    profiles:
    - schedulerName: topo-aware-scheduler
      plugins:
        multiPoint:
          enabled:
          - name: TaintToleration
            weight: 18000
          - name: NodeAffinity
            weight: 12000
          - name: InterPodAffinity
            weight: 12000
          - name: PodTopologySpread
            weight: 12000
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
  revision.json: "{\"image\":{\"requested\":\"registry.k8s.io/kube-scheduler:v1.34.3\"\
    ,\"reference\":\"registry.k8s.io/kube-scheduler:v1.34.3\",\"id\":\"sha256:00000000000000000000000000000000000000000000000000000000e7bc8b2a\"\
    ,\"binary\":\"/bin/kube-scheduler\",\"version\":\"kube-scheduler 1.34.3\"},\"\
    schedulerName\":\"topo-aware-scheduler\",\"cacheResyncPeriod\":\"5s\",\"dedicatedInformer\"\
    :false,\"config\":\"apiVersion: kubescheduler.config.k8s.io/v1\\nkind: KubeSchedulerConfiguration\\\
    nleaderElection:\\n  leaderElect: true\\n  resourceNamespace: numa\\n  resourceName:\
    \ numa-scheduler-leader\\nclientConnection:\\n  qps: 1000\\n  burst: 2000\\npercentageOfNodesToScore:\
    \ 100\\npodInitialBackoffSeconds: 1\\npodMaxBackoffSeconds: 1\\nextenders:\\n-\
    \ urlPrefix: \\\"http://127.0.0.1:8888\\\"\\n  filterVerb: filter\\n  prioritizeVerb:\
    \ prioritize\\n  preemptVerb: preempt\\n  bindVerb: bind\\n  weight: 100\\n  nodeCacheCapable:\
    \ true\\n  ignorable: false\\n  httpTimeout: \\\"10s\\\"\\nprofiles:\\n- schedulerName:\
    \ topo-aware-scheduler\\n  plugins:\\n    multiPoint:\\n      enabled:\\n    \
    \  - name: TaintToleration\\n        weight: 18000\\n      - name: NodeAffinity\\\
    n        weight: 12000\\n      - name: InterPodAffinity\\n        weight: 12000\\\
    n      - name: PodTopologySpread\\n        weight: 12000\\n    score:\\n     \
    \ disabled:\\n      - name: NodeResourcesBalancedAllocation\\n  pluginConfig:\\\
    n  - name: PodTopologySpread\\n    args:\\n      defaultingType: List\\n  - name:\
    \ NodeResourcesFit\\n    args:\\n      scoringStrategy:\\n        type: LeastAllocated\\\
    n        resources:\\n        - name: cpu\\n          weight: 1\\n        - name:\
    \ memory\\n          weight: 1\\n\",\"template\":{\"metadata\":{\"annotations\"\
    :{\"configmap.hash\":\"{revision}\",\"kubectl.kubernetes.io/default-container\"\
    :\"secondary-scheduler\"},\"labels\":{\"app\":\"secondary-scheduler\",\"numaresources.io/revision\"\
    :\"{revision}\"}},\"spec\":{\"affinity\":{\"nodeAffinity\":{\"preferredDuringSchedulingIgnoredDuringExecution\"\
    :[{\"preference\":{\"matchExpressions\":[{\"key\":\"node-role.kubernetes.io/control-plane\"\
    ,\"operator\":\"Exists\"}]},\"weight\":1}]},\"podAntiAffinity\":{\"preferredDuringSchedulingIgnoredDuringExecution\"\
    :[{\"podAffinityTerm\":{\"labelSelector\":{\"matchLabels\":{\"app\":\"secondary-scheduler\"\
    ,\"numaresources.io/revision\":\"{revision}\"}},\"topologyKey\":\"kubernetes.io/hostname\"\
    },\"weight\":100}]}},\"containers\":[{\"args\":[\"--config=/etc/kubernetes/config.yaml\"\
    ,\"--authentication-skip-lookup=true\",\"-v=2\"],\"command\":[\"/bin/kube-scheduler\"\
    ],\"image\":\"registry.k8s.io/kube-scheduler:v1.34.3\",\"imagePullPolicy\":\"\
    IfNotPresent\",\"livenessProbe\":{\"failureThreshold\":6,\"httpGet\":{\"path\"\
    :\"/livez\",\"port\":10259,\"scheme\":\"HTTPS\"},\"initialDelaySeconds\":60,\"\
    periodSeconds\":10,\"timeoutSeconds\":3},\"name\":\"secondary-scheduler\",\"ports\"\
    :[{\"containerPort\":10259,\"name\":\"https\"}],\"readinessProbe\":{\"failureThreshold\"\
    :3,\"httpGet\":{\"path\":\"/readyz\",\"port\":10259,\"scheme\":\"HTTPS\"},\"periodSeconds\"\
    :1,\"timeoutSeconds\":3},\"resources\":{\"requests\":{\"cpu\":\"150m\",\"memory\"\
    :\"500Mi\"}},\"securityContext\":{\"allowPrivilegeEscalation\":false,\"capabilities\"\
    :{\"drop\":[\"ALL\"]},\"readOnlyRootFilesystem\":true},\"terminationMessagePolicy\"\
    :\"FallbackToLogsOnError\",\"volumeMounts\":[{\"mountPath\":\"/etc/kubernetes\"\
    ,\"name\":\"config\",\"readOnly\":true}]},{\"args\":[\"@/app/launcher/extender\"\
    ],\"env\":[{\"name\":\"NAMESPACE\",\"valueFrom\":{\"fieldRef\":{\"apiVersion\"\
    :\"v1\",\"fieldPath\":\"metadata.namespace\"}}},{\"name\":\"POD_NAME\",\"valueFrom\"\
    :{\"fieldRef\":{\"apiVersion\":\"v1\",\"fieldPath\":\"metadata.name\"}}},{\"name\"\
    :\"EXTENDER_SETTINGS\",\"value\":\"{\\\"schedulerName\\\":\\\"topo-aware-scheduler\\\
    \",\\\"leaseName\\\":\\\"numa-scheduler-leader\\\",\\\"strategy\\\":\\\"LeastAllocated\\\
    \",\\\"resourceWeights\\\":{},\\\"requireRestartSafety\\\":false,\\\"wakeByAnnotation\\\
    \":false,\\\"debug\\\":false}\"}],\"image\":\"operator:1\",\"imagePullPolicy\"\
    :\"IfNotPresent\",\"livenessProbe\":{\"failureThreshold\":6,\"httpGet\":{\"path\"\
    :\"/healthz\",\"port\":8081,\"scheme\":\"HTTP\"},\"initialDelaySeconds\":60,\"\
    periodSeconds\":10,\"timeoutSeconds\":3},\"name\":\"extender\",\"ports\":[{\"\
    containerPort\":8443,\"name\":\"metrics\"}],\"readinessProbe\":{\"failureThreshold\"\
    :3,\"httpGet\":{\"path\":\"/readyz\",\"port\":8081,\"scheme\":\"HTTP\"},\"periodSeconds\"\
    :1,\"timeoutSeconds\":3},\"resources\":{\"requests\":{\"cpu\":\"400m\",\"memory\"\
    :\"128Mi\"}},\"securityContext\":{\"allowPrivilegeEscalation\":false,\"capabilities\"\
    :{\"drop\":[\"ALL\"]},\"readOnlyRootFilesystem\":true},\"terminationMessagePolicy\"\
    :\"FallbackToLogsOnError\"}],\"enableServiceLinks\":false,\"nodeSelector\":{\"\
    kubernetes.io/os\":\"linux\"},\"priorityClassName\":\"system-node-critical\",\"\
    securityContext\":{\"runAsGroup\":65532,\"runAsNonRoot\":true,\"runAsUser\":65532,\"\
    seccompProfile\":{\"type\":\"RuntimeDefault\"}},\"serviceAccountName\":\"secondary-scheduler\"\
    ,\"tolerations\":[{\"effect\":\"NoSchedule\",\"key\":\"node-role.kubernetes.io/control-plane\"\
    ,\"operator\":\"Exists\"},{\"effect\":\"NoSchedule\",\"key\":\"node-role.kubernetes.io/master\"\
    ,\"operator\":\"Exists\"}],\"volumes\":[{\"configMap\":{\"name\":\"topo-aware-scheduler-config-{revision}\"\
    },\"name\":\"config\"}]}},\"rules\":[{\"apiGroups\":[\"\"],\"resources\":[\"namespaces\"\
    ,\"nodes\",\"persistentvolumeclaims\",\"persistentvolumes\",\"pods\",\"replicationcontrollers\"\
    ,\"services\"],\"verbs\":[\"get\",\"list\",\"watch\"]},{\"apiGroups\":[\"apps\"\
    ],\"resources\":[\"replicasets\",\"statefulsets\"],\"verbs\":[\"get\",\"list\"\
    ,\"watch\"]},{\"apiGroups\":[\"policy\"],\"resources\":[\"poddisruptionbudgets\"\
    ],\"verbs\":[\"get\",\"list\",\"watch\"]},{\"apiGroups\":[\"resource.k8s.io\"\
    ],\"resources\":[\"deviceclasses\",\"resourceclaims\",\"resourceslices\"],\"verbs\"\
    :[\"get\",\"list\",\"watch\"]},{\"apiGroups\":[\"storage.k8s.io\"],\"resources\"\
    :[\"csidrivers\",\"csinodes\",\"csistoragecapacities\",\"storageclasses\",\"volumeattachments\"\
    ],\"verbs\":[\"get\",\"list\",\"watch\"]},{\"apiGroups\":[\"topology.node.k8s.io\"\
    ],\"resources\":[\"noderesourcetopologies\"],\"verbs\":[\"get\",\"list\",\"watch\"\
    ]},{\"apiGroups\":[\"\"],\"resources\":[\"bindings\",\"pods/binding\"],\"verbs\"\
    :[\"create\"]},{\"apiGroups\":[\"\"],\"resources\":[\"pods/status\"],\"verbs\"\
    :[\"patch\",\"update\"]},{\"apiGroups\":[\"\"],\"resources\":[\"pods\"],\"verbs\"\
    :[\"delete\"]},{\"apiGroups\":[\"\"],\"resources\":[\"persistentvolumeclaims\"\
    ,\"persistentvolumes\"],\"verbs\":[\"patch\",\"update\"]},{\"apiGroups\":[\"\"\
    ],\"resources\":[\"events\"],\"verbs\":[\"create\",\"patch\",\"update\"]},{\"\
    apiGroups\":[\"events.k8s.io\"],\"resources\":[\"events\"],\"verbs\":[\"create\"\
    ,\"patch\",\"update\"]},{\"apiGroups\":[\"authentication.k8s.io\"],\"resources\"\
    :[\"tokenreviews\"],\"verbs\":[\"create\"]},{\"apiGroups\":[\"authorization.k8s.io\"\
    ],\"resources\":[\"subjectaccessreviews\"],\"verbs\":[\"create\"]},{\"apiGroups\"\
    :[\"resource.k8s.io\"],\"resources\":[\"resourceclaims\",\"resourceclaims/status\"\
    ],\"verbs\":[\"patch\",\"update\"]},{\"apiGroups\":[\"\"],\"resources\":[\"pods/finalizers\"\
    ],\"verbs\":[\"update\"]}]}"
immutable: true
