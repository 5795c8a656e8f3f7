---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    name: resource-topology
  name: numaresourcesoperator-all
  namespace: numaresources
spec:
  selector:
    matchLabels:
      name: resource-topology
  template:
    metadata:
      labels:
        name: resource-topology
    spec:
      containers:
      - args:
        - '@/app/launcher/exporter'
        env:
        - name: NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        - name: EXPORTER_SETTINGS
          value: "{\"group\":\"all\",\"fingerprinting\":\"EnabledExclusiveResources\",\"refreshPeriodMillis\":10000,\"paused\":false,\"podExcludes\":[],\"containerPlacement\":true,\"kubeletConfigFile\":false,\"debug\":false}"
        image: example.com/numaresources-operator:1.0.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 5
          httpGet:
            path: /healthz
            port: health
          periodSeconds: 30
          timeoutSeconds: 3
        name: resource-topology-exporter
        ports:
        - containerPort: 8081
          name: health
        - containerPort: 8443
          name: metrics
        readinessProbe:
          failureThreshold: 5
          httpGet:
            path: /readyz
            port: health
          periodSeconds: 1
          timeoutSeconds: 3
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 20m
            memory: 160Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 0
          runAsUser: 0
          seccompProfile:
            type: RuntimeDefault
        startupProbe:
          exec:
            command:
            - /opt/java/openjdk/bin/java
            - '@/app/launcher/await-ready'
          failureThreshold: 1000000
          periodSeconds: 1
          timeoutSeconds: 70
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /host/pod-resources
          name: pod-resources
          readOnly: true
        - mountPath: /host/sys/devices/system
          name: sysfs
          readOnly: true
        - mountPath: /etc/numaresources/tls
          name: metrics-tls
          readOnly: true
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      serviceAccountName: rte
      tolerations:
      - operator: Exists
      volumes:
      - hostPath:
          path: /var/lib/kubelet/pod-resources
          type: Directory
        name: pod-resources
      - hostPath:
          path: /sys/devices/system
          type: Directory
        name: sysfs
      - name: metrics-tls
        secret:
          optional: true
          secretName: numaresources-metrics-tls
  updateStrategy:
    rollingUpdate:
      maxSurge: 10%
      maxUnavailable: 0
    type: RollingUpdate
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: numaresources-exporter-own-node
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username == 'system:serviceaccount:numaresources:rte'
    name: is-exporter
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
    - apiGroups:
      - topology.node.k8s.io
      apiVersions:
      - v1alpha1
      - v1alpha2
      operations:
      - CREATE
      - UPDATE
      resources:
      - noderesourcetopologies
      scope: '*'
  validations:
  - expression: "request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [object.metadata.name]"
    message: an exporter may write only the NodeResourceTopology of the node that it runs on
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: numaresources-exporter-own-node
spec:
  policyName: numaresources-exporter-own-node
  validationActions:
  - Deny
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rte
  namespace: numaresources
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rte
rules:
- apiGroups:
  - topology.node.k8s.io
  resources:
  - noderesourcetopologies
  verbs:
  - get
  - list
  - watch
  - create
  - update
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - nodes/configz
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - nodes/metrics
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
  - watch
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
  name: rte
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rte
subjects:
- kind: ServiceAccount
  name: rte
  namespace: numaresources
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rte-egress-to-api-server
  namespace: numaresources
spec:
  egress:
  - ports:
    - port: 443
      protocol: TCP
    - port: 6443
      protocol: TCP
    - port: 10250
      protocol: TCP
  podSelector:
    matchLabels:
      name: resource-topology
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ingress-to-rte-metrics
  namespace: numaresources
spec:
  ingress:
  - ports:
    - port: 8443
      protocol: TCP
  podSelector:
    matchLabels:
      name: resource-topology
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rte-default-deny-all
  namespace: numaresources
spec:
  podSelector:
    matchLabels:
      name: resource-topology
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: numaresources-operator
  namespace: numaresources
spec:
  egress:
  - ports:
    - port: 443
      protocol: TCP
    - port: 6443
      protocol: TCP
  ingress:
  - ports:
    - port: 8443
      protocol: TCP
  podSelector:
    matchLabels:
      app: numaresources-operator
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
kind: Service
metadata:
  labels:
    numaresources.io/metrics: numaresources-operator
  name: numaresources-operator-metrics-service
  namespace: numaresources
spec:
  ports:
  - name: metrics-port
    port: 8443
    targetPort: 8443
  selector:
    app: numaresources-operator
---
apiVersion: v1
kind: Service
metadata:
  labels:
    numaresources.io/metrics: numaresources-extender
  name: numaresources-extender-metrics-service
  namespace: numaresources
spec:
  ports:
  - name: metrics-port
    port: 8443
    targetPort: 8443
  selector:
    app: secondary-scheduler
---
apiVersion: v1
kind: Service
metadata:
  labels:
    numaresources.io/metrics: numaresources-exporter
  name: numaresources-rte-metrics-service
  namespace: numaresources
spec:
  ports:
  - name: metrics-port
    port: 8443
    targetPort: 8443
  selector:
    name: resource-topology
---
notes: []
problems: []
status:
  conditions: []
  daemonsets:
  - name: numaresourcesoperator-all
    namespace: numaresources
  machineconfigpools: []
  nodeGroups:
  - config:
      infoRefreshMode: Periodic
      infoRefreshPause: Disabled
      infoRefreshPeriod: 10s
      numaPlacement: container
      podsFingerprinting: EnabledExclusiveResources
    daemonsets:
      name: numaresourcesoperator-all
      namespace: numaresources
    selector: all
  relatedObjects:
  - group: ""
    name: numaresources
    resource: namespaces
  - group: apps
    name: numaresourcesoperator-all
    namespace: numaresources
    resource: daemonsets
