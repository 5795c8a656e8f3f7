---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app: secondary-scheduler
  name: secondary-scheduler
  namespace: numa
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app: secondary-scheduler
  name: topology-aware-scheduler
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  - nodes
  - persistentvolumeclaims
  - persistentvolumes
  - pods
  - replicationcontrollers
  - services
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - replicasets
  - statefulsets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - csidrivers
  - csinodes
  - csistoragecapacities
  - storageclasses
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - topology.node.k8s.io
  resources:
  - noderesourcetopologies
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - scheduling.x-k8s.io
  resources:
  - podgroups
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - bindings
  - pods/binding
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - pods/status
  verbs:
  - patch
  - update
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - delete
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  - persistentvolumes
  verbs:
  - patch
  - update
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
  - update
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
  - update
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app: secondary-scheduler
  name: topology-aware-scheduler
roleRef:
  kind: ClusterRole
  apiGroup: rbac.authorization.k8s.io
  name: topology-aware-scheduler
subjects:
- kind: ServiceAccount
  name: secondary-scheduler
  namespace: numa
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app: secondary-scheduler
  name: topology-aware-scheduler-leader-elect
  namespace: numa
rules:
- apiGroups:
  - apps
  resources:
  - daemonsets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - numa-scheduler-leader
  - numa-scheduler-trial
  resources:
  - leases
  verbs:
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app: secondary-scheduler
  name: topology-aware-scheduler-leader-elect
  namespace: numa
roleRef:
  kind: Role
  apiGroup: rbac.authorization.k8s.io
  name: topology-aware-scheduler-leader-elect
subjects:
- kind: ServiceAccount
  name: secondary-scheduler
  namespace: numa
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app: secondary-scheduler
  name: scheduler-egress-to-api-server
  namespace: numa
spec:
  egress:
  - ports:
    - port: 443
      protocol: TCP
    - port: 6443
      protocol: TCP
  podSelector:
    matchExpressions:
    - key: app
      operator: In
      values:
      - secondary-scheduler
      - secondary-scheduler-trial
  policyTypes:
  - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app: secondary-scheduler
  name: ingress-to-scheduler-metrics
  namespace: numa
spec:
  ingress:
  - ports:
    - port: 8443
      protocol: TCP
  podSelector:
    matchExpressions:
    - key: app
      operator: In
      values:
      - secondary-scheduler
  policyTypes:
  - Ingress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app: secondary-scheduler
  name: scheduler-default-deny-all
  namespace: numa
spec:
  podSelector:
    matchExpressions:
    - key: app
      operator: In
      values:
      - secondary-scheduler
      - secondary-scheduler-trial
      - secondary-scheduler-probe
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  labels:
    app: secondary-scheduler
  name: numa-scheduler-leader
  namespace: numa
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: secondary-scheduler
  name: secondary-scheduler
  namespace: numa
spec:
  minReadySeconds: 3
  replicas: 3
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      app: secondary-scheduler
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        configmap.hash: f070c92f72
        kubectl.kubernetes.io/default-container: secondary-scheduler
        target.workload.openshift.io/management: "{\"effect\": \"PreferredDuringScheduling\"}"
      labels:
        app: secondary-scheduler
        numaresources.io/revision: f070c92f72
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - preference:
              matchExpressions:
              - key: node-role.kubernetes.io/control-plane
                operator: Exists
            weight: 1
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app: secondary-scheduler
                  numaresources.io/revision: f070c92f72
              topologyKey: kubernetes.io/hostname
            weight: 100
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  name: resource-topology
              topologyKey: kubernetes.io/hostname
            weight: 25
      containers:
      - args:
        - "--config=/etc/kubernetes/config.yaml"
        - "--authentication-skip-lookup=true"
        - "-v=6"
        command:
        - /bin/kube-scheduler
        env:
        - name: PFP_STATUS_DUMP
          value: /run/pfpstatus
        image: "example.com/scheduler:1"
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: 10259
            scheme: HTTPS
          initialDelaySeconds: 60
          periodSeconds: 10
          timeoutSeconds: 3
        name: secondary-scheduler
        ports:
        - containerPort: 10259
          name: https
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 10259
            scheme: HTTPS
          initialDelaySeconds: 5
          periodSeconds: 1
          timeoutSeconds: 3
        resources:
          limits:
            memory: "2Gi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/kubernetes
          name: config
          readOnly: true
        - mountPath: /run/pfpstatus
          name: pfpstatus
      - args:
        - "@/app/launcher/extender"
        env:
        - name: NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: SCHEDULER_ARGUMENT
          value: "--config=/etc/kubernetes/config.yaml"
        - name: EXTENDER_SETTINGS
          value: "{\"schedulerName\":\"numa\",\"leaseName\":\"numa-scheduler-leader\",\"strategy\":\"MostAllocated\",\"resourceWeights\":{\"cpu\":400,\"example.com/gpu\":1000,\"memory\":1},\"profiles\":[],\"requireRestartSafety\":true,\"preemption\":\"NOBODY\",\"wakeByAnnotation\":true,\"debug\":true}"
        image: "example.com/operator:1"
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: 8081
            scheme: HTTP
          initialDelaySeconds: 60
          periodSeconds: 10
          timeoutSeconds: 3
        name: extender
        ports:
        - containerPort: 8443
          name: metrics
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /readyz
            port: 8081
            scheme: HTTP
          periodSeconds: 1
          timeoutSeconds: 3
        resources:
          requests:
            cpu: "200m"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          exec:
            command:
            - /opt/java/openjdk/bin/java
            - "@/app/launcher/await-ready"
          failureThreshold: 1000000
          periodSeconds: 1
          timeoutSeconds: 70
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/numaresources/tls
          name: metrics-tls
          readOnly: true
      enableServiceLinks: false
      imagePullSecrets:
      - name: mirror
      nodeSelector:
        kubernetes.io/os: linux
        role: infra
      priorityClassName: high
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: secondary-scheduler
      shareProcessNamespace: true
      tolerations:
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
      - effect: NoSchedule
        key: node-role.kubernetes.io/master
        operator: Exists
      - key: infra
        operator: Exists
      volumes:
      - configMap:
          name: topo-aware-scheduler-config-f070c92f72
        name: config
      - name: metrics-tls
        secret:
          optional: true
          secretName: numaresources-metrics-tls
      - emptyDir:
          medium: Memory
          sizeLimit: "64Mi"
        name: pfpstatus
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app: secondary-scheduler
  name: topo-aware-scheduler-config
  namespace: numa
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
      httpTimeout: "60s"
    profiles:
    - schedulerName: numa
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
          - name: NodeResourceTopologyMatch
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
            type: MostAllocated
            resources:
            - name: cpu
              weight: 40
            - name: example.com/gpu
              weight: 100
            - name: memory
              weight: 1
      - name: NodeResourceTopologyMatch
        args:
          scoringStrategy:
            type: MostAllocated
            resources:
            - name: cpu
              weight: 400
            - name: example.com/gpu
              weight: 1000
            - name: memory
              weight: 1
          cacheResyncPeriodSeconds: 7
          cache:
            foreignPodsDetect: All
            resyncMethod: Autodetect
            informerMode: Shared
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app: secondary-scheduler
  name: secondary-scheduler
  namespace: numa
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: secondary-scheduler
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app: secondary-scheduler-probe
  name: identify
  namespace: numa
spec:
  activeDeadlineSeconds: 430
  backoffLimit: 0
  template:
    metadata:
      annotations:
        target.workload.openshift.io/management: "{\"effect\": \"PreferredDuringScheduling\"}"
      labels:
        app: secondary-scheduler-probe
        numaresources.io/job: identify
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - "--version=raw"
        command:
        - /bin/kube-scheduler
        image: "example.com/scheduler:1"
        imagePullPolicy: IfNotPresent
        name: bin-kube-scheduler
        resources:
          limits:
            cpu: "1"
            memory: "512Mi"
          requests:
            cpu: "10m"
            memory: "32Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
      enableServiceLinks: false
      imagePullSecrets:
      - name: mirror
      nodeSelector:
        kubernetes.io/os: linux
        role: infra
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: secondary-scheduler
      terminationGracePeriodSeconds: 1
      tolerations:
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
      - effect: NoSchedule
        key: node-role.kubernetes.io/master
        operator: Exists
      - key: infra
        operator: Exists
  ttlSecondsAfterFinished: 430
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app: secondary-scheduler-probe
  name: probe
  namespace: numa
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
      httpTimeout: "60s"
    profiles:
    - schedulerName: numa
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
          - name: NodeResourceTopologyMatch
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
            type: MostAllocated
            resources:
            - name: cpu
              weight: 40
            - name: example.com/gpu
              weight: 100
            - name: memory
              weight: 1
      - name: NodeResourceTopologyMatch
        args:
          scoringStrategy:
            type: MostAllocated
            resources:
            - name: cpu
              weight: 400
            - name: example.com/gpu
              weight: 1000
            - name: memory
              weight: 1
          cacheResyncPeriodSeconds: 0
          cache:
            foreignPodsDetect: All
            resyncMethod: Autodetect
            informerMode: Shared
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app: secondary-scheduler-probe
  name: probe
  namespace: numa
spec:
  activeDeadlineSeconds: 430
  backoffLimit: 0
  template:
    metadata:
      annotations:
        target.workload.openshift.io/management: "{\"effect\": \"PreferredDuringScheduling\"}"
      labels:
        app: secondary-scheduler-probe
        numaresources.io/job: probe
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - "--config=/etc/kubernetes/config.yaml"
        - "--authentication-skip-lookup=true"
        - "-v=6"
        - "--secure-port=0"
        - "--master=https://127.0.0.1:1"
        - "--write-config-to=/dev/stdout"
        command:
        - /bin/kube-scheduler
        image: "example.com/scheduler:1"
        imagePullPolicy: IfNotPresent
        name: secondary-scheduler
        resources:
          limits:
            cpu: "1"
            memory: "512Mi"
          requests:
            cpu: "10m"
            memory: "32Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/kubernetes
          name: config
          readOnly: true
      enableServiceLinks: false
      imagePullSecrets:
      - name: mirror
      nodeSelector:
        kubernetes.io/os: linux
        role: infra
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: secondary-scheduler
      terminationGracePeriodSeconds: 1
      tolerations:
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
      - effect: NoSchedule
        key: node-role.kubernetes.io/master
        operator: Exists
      - key: infra
        operator: Exists
      volumes:
      - configMap:
          name: probe
        name: config
  ttlSecondsAfterFinished: 430
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  labels:
    app: secondary-scheduler-trial
  name: numa-scheduler-trial
  namespace: numa
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app: secondary-scheduler-trial
  name: trial
  namespace: numa
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection:
      leaderElect: true
      resourceNamespace: numa
      resourceName: numa-scheduler-trial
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
      httpTimeout: "60s"
    profiles:
    - schedulerName: numa-scheduler-trial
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
          - name: NodeResourceTopologyMatch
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
            type: MostAllocated
            resources:
            - name: cpu
              weight: 40
            - name: example.com/gpu
              weight: 100
            - name: memory
              weight: 1
      - name: NodeResourceTopologyMatch
        args:
          scoringStrategy:
            type: MostAllocated
            resources:
            - name: cpu
              weight: 400
            - name: example.com/gpu
              weight: 1000
            - name: memory
              weight: 1
          cacheResyncPeriodSeconds: 7
          cache:
            foreignPodsDetect: All
            resyncMethod: Autodetect
            informerMode: Shared
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app: secondary-scheduler-trial
  name: trial
  namespace: numa
spec:
  activeDeadlineSeconds: 430
  backoffLimit: 100
  template:
    metadata:
      annotations:
        target.workload.openshift.io/management: "{\"effect\": \"PreferredDuringScheduling\"}"
      labels:
        app: secondary-scheduler-trial
        numaresources.io/job: trial
    spec:
      containers:
      - args:
        - "--config=/etc/kubernetes/config.yaml"
        - "--authentication-skip-lookup=true"
        - "-v=6"
        command:
        - /bin/kube-scheduler
        env:
        - name: PFP_STATUS_DUMP
          value: /run/pfpstatus
        image: "example.com/scheduler:1"
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: 10259
            scheme: HTTPS
          initialDelaySeconds: 60
          periodSeconds: 10
          timeoutSeconds: 3
        name: secondary-scheduler
        ports:
        - containerPort: 10259
          name: https
        resources:
          limits:
            memory: "2Gi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 1000000
          httpGet:
            path: /healthz
            port: 10259
            scheme: HTTPS
          initialDelaySeconds: 5
          periodSeconds: 1
          timeoutSeconds: 3
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/kubernetes
          name: config
          readOnly: true
        - mountPath: /run/pfpstatus
          name: pfpstatus
      - args:
        - "@/app/launcher/extender"
        env:
        - name: NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: SCHEDULER_ARGUMENT
          value: "--config=/etc/kubernetes/config.yaml"
        - name: EXTENDER_SETTINGS
          value: "{\"schedulerName\":\"numa-scheduler-trial\",\"leaseName\":\"numa-scheduler-trial\",\"strategy\":\"MostAllocated\",\"resourceWeights\":{\"cpu\":400,\"example.com/gpu\":1000,\"memory\":1},\"profiles\":[],\"requireRestartSafety\":true,\"preemption\":\"NOBODY\",\"wakeByAnnotation\":true,\"debug\":true}"
        image: "example.com/operator:1"
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: 8081
            scheme: HTTP
          initialDelaySeconds: 60
          periodSeconds: 10
          timeoutSeconds: 3
        name: extender
        ports:
        - containerPort: 8443
          name: metrics
        resources:
          requests:
            cpu: "200m"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          exec:
            command:
            - /opt/java/openjdk/bin/java
            - "@/app/launcher/await-ready"
          failureThreshold: 1000000
          periodSeconds: 1
          timeoutSeconds: 70
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/numaresources/tls
          name: metrics-tls
          readOnly: true
      enableServiceLinks: false
      imagePullSecrets:
      - name: mirror
      nodeSelector:
        kubernetes.io/os: linux
        role: infra
      priorityClassName: high
      restartPolicy: OnFailure
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: secondary-scheduler
      shareProcessNamespace: true
      terminationGracePeriodSeconds: 1
      tolerations:
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
      - effect: NoSchedule
        key: node-role.kubernetes.io/master
        operator: Exists
      - key: infra
        operator: Exists
      volumes:
      - configMap:
          name: trial
        name: config
      - name: metrics-tls
        secret:
          optional: true
          secretName: numaresources-metrics-tls
      - emptyDir:
          medium: Memory
          sizeLimit: "64Mi"
        name: pfpstatus
  ttlSecondsAfterFinished: 430
