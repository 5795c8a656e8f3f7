# A running pod of a Deployment, with the kinds of field that an API server and a kubelet fill in.
apiVersion: v1
kind: Pod
metadata:
  namespace: default
  generateName: workload-5d9c7b7f4d-
  labels: {app: workload, pod-template-hash: 5d9c7b7f4d}
  annotations: {example.com/owner: radio}
  ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: workload-5d9c7b7f4d, uid: 7b1f3c52-0d0e-4b59-9d53-2f6f1c1e8a10, controller: true, blockOwnerDeletion: true}
  managedFields:
    - manager: kube-controller-manager
      operation: Update
      apiVersion: v1
      time: "2026-01-01T00:00:00Z"
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:generateName: {}
          f:labels: {.: {}, "f:app": {}, "f:pod-template-hash": {}}
          f:ownerReferences: {.: {}, 'k:{"uid":"7b1f3c52-0d0e-4b59-9d53-2f6f1c1e8a10"}': {}}
        f:spec:
          f:containers:
            k:{"name":"app"}:
              {.: {}, "f:command": {}, "f:env": {}, "f:image": {}, "f:imagePullPolicy": {}, "f:name": {}, "f:ports": {}, "f:readinessProbe": {}, "f:resources": {.: {}, "f:limits": {"f:cpu": {}, "f:memory": {}}, "f:requests": {"f:cpu": {}, "f:memory": {}}}}
          f:dnsPolicy: {}
          f:restartPolicy: {}
          f:schedulerName: {}
          f:securityContext: {}
    - manager: kubelet
      operation: Update
      subresource: status
      apiVersion: v1
      time: "2026-01-01T00:00:02Z"
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            k:{"type":"ContainersReady"}: {.: {}, "f:lastProbeTime": {}, "f:lastTransitionTime": {}, "f:status": {}, "f:type": {}}
            k:{"type":"Initialized"}: {.: {}, "f:lastProbeTime": {}, "f:lastTransitionTime": {}, "f:status": {}, "f:type": {}}
            k:{"type":"Ready"}: {.: {}, "f:lastProbeTime": {}, "f:lastTransitionTime": {}, "f:status": {}, "f:type": {}}
          f:containerStatuses: {}
          f:hostIP: {}
          f:phase: {}
          f:podIP: {}
          f:startTime: {}
spec:
  schedulerName: topo-aware-scheduler
  serviceAccountName: default
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  terminationGracePeriodSeconds: 30
  enableServiceLinks: true
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  containers:
    - name: app
      image: registry.example.com/team/workload:1.0.0
      imagePullPolicy: IfNotPresent
      command: [/workload, --listen, ":8080"]
      env:
        - {name: MODE, value: production}
        - {name: POD_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
      ports: [{name: http, containerPort: 8080, protocol: TCP}]
      readinessProbe: {httpGet: {path: /ready, port: http, scheme: HTTP}, periodSeconds: 10, timeoutSeconds: 1}
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts: [{name: kube-api-access, readOnly: true, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]
  volumes:
    - name: kube-api-access
      projected:
        defaultMode: 420
        sources:
          - serviceAccountToken: {expirationSeconds: 3607, path: token}
          - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
          - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}
status:
  phase: Running
  hostIP: 192.0.2.10
  podIP: 192.0.2.20
  podIPs: [{ip: 192.0.2.20}]
  startTime: "2026-01-01T00:00:00Z"
  conditions:
    - {type: PodReadyToStartContainers, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-01T00:00:01Z"}
    - {type: Initialized, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-01T00:00:00Z"}
    - {type: Ready, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-01T00:00:02Z"}
    - {type: ContainersReady, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-01T00:00:02Z"}
    - {type: PodScheduled, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-01T00:00:00Z"}
  containerStatuses:
    - name: app
      image: registry.example.com/team/workload:1.0.0
      imageID: registry.example.com/team/workload@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
      containerID: containerd://fedcba9876543210fedcba9876543210fedcba9876543210fedcba9876543210
      ready: true
      started: true
      restartCount: 0
      lastState: {}
      state: {running: {startedAt: "2026-01-01T00:00:01Z"}}
      volumeMounts: [{name: kube-api-access, readOnly: true, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, recursiveReadOnly: Disabled}]
