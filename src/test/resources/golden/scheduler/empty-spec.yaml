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
  - resource.k8s.io
  resources:
  - deviceclasses
  - resourceclaims
  - resourceslices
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
  - volumeattachments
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
- apiGroups:
  - resource.k8s.io
  resources:
  - resourceclaims
  - resourceclaims/status
  verbs:
  - patch
  - update
- apiGroups:
  - resource.k8s.io
  resources:
  - resourceclaims/binding
  verbs:
  - patch
  - update
- apiGroups:
  - ""
  resources:
  - pods/finalizers
  verbs:
  - update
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
  replicas: 1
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
        configmap.hash: bb1dc7b998
        kubectl.kubernetes.io/default-container: secondary-scheduler
      labels:
        app: secondary-scheduler
        numaresources.io/revision: bb1dc7b998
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
                  numaresources.io/revision: bb1dc7b998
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
        - "-v=2"
        command:
        - /usr/local/bin/kube-scheduler
        image: "example.com/scheduler:1"
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /livez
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
            path: /readyz
            port: 10259
            scheme: HTTPS
          initialDelaySeconds: 5
          periodSeconds: 1
          timeoutSeconds: 3
        resources:
          requests:
            cpu: "150m"
            memory: "500Mi"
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
          value: "{\"schedulerName\":\"topo-aware-scheduler\",\"leaseName\":\"numa-scheduler-leader\",\"strategy\":\"LeastFragmented\",\"resourceWeights\":{},\"profiles\":[],\"requireRestartSafety\":false,\"preemption\":\"EXTENDER\",\"wakeByAnnotation\":false,\"debug\":false}"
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
          limits:
            memory: "1Gi"
          requests:
            cpu: "400m"
            memory: "512Mi"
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
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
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
      volumes:
      - configMap:
          name: topo-aware-scheduler-config-bb1dc7b998
        name: config
      - name: metrics-tls
        secret:
          optional: true
          secretName: numaresources-metrics-tls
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
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app: secondary-scheduler-probe
  name: identify
  namespace: numa
spec:
  activeDeadlineSeconds: 270
  backoffLimit: 0
  template:
    metadata:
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
      nodeSelector:
        kubernetes.io/os: linux
      restartPolicy: Never
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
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
  ttlSecondsAfterFinished: 270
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
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app: secondary-scheduler-probe
  name: probe
  namespace: numa
spec:
  activeDeadlineSeconds: 270
  backoffLimit: 0
  template:
    metadata:
      labels:
        app: secondary-scheduler-probe
        numaresources.io/job: probe
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - "--config=/etc/kubernetes/config.yaml"
        - "--authentication-skip-lookup=true"
        - "-v=2"
        - "--secure-port=0"
        - "--master=https://127.0.0.1:1"
        - "--write-config-to=/dev/stdout"
        command:
        - /usr/local/bin/kube-scheduler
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
      nodeSelector:
        kubernetes.io/os: linux
      restartPolicy: Never
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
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
      volumes:
      - configMap:
          name: probe
        name: config
  ttlSecondsAfterFinished: 270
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
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app: secondary-scheduler-trial
  name: trial
  namespace: numa
spec:
  activeDeadlineSeconds: 270
  backoffLimit: 100
  template:
    metadata:
      labels:
        app: secondary-scheduler-trial
        numaresources.io/job: trial
    spec:
      containers:
      - args:
        - "--config=/etc/kubernetes/config.yaml"
        - "--authentication-skip-lookup=true"
        - "-v=2"
        command:
        - /usr/local/bin/kube-scheduler
        image: "example.com/scheduler:1"
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /livez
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
          requests:
            cpu: "150m"
            memory: "500Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 1000000
          httpGet:
            path: /readyz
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
          value: "{\"schedulerName\":\"numa-scheduler-trial\",\"leaseName\":\"numa-scheduler-trial\",\"strategy\":\"LeastFragmented\",\"resourceWeights\":{},\"profiles\":[],\"requireRestartSafety\":false,\"preemption\":\"EXTENDER\",\"wakeByAnnotation\":false,\"debug\":false}"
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
          limits:
            memory: "1Gi"
          requests:
            cpu: "400m"
            memory: "512Mi"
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
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      restartPolicy: OnFailure
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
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
      volumes:
      - configMap:
          name: trial
        name: config
      - name: metrics-tls
        secret:
          optional: true
          secretName: numaresources-metrics-tls
  ttlSecondsAfterFinished: 270
