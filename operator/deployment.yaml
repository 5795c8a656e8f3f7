# `make bundle` keeps the image's tag equal to the version in pom.xml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: numaresources-controller-manager
  labels:
    app: numaresources-operator
    control-plane: controller-manager
spec:
  replicas: 1
  selector:
    matchLabels:
      control-plane: controller-manager
  template:
    metadata:
      labels:
        app: numaresources-operator
        control-plane: controller-manager
      annotations:
        target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
    spec:
      serviceAccountName: numaresources-controller-manager
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - key: node-role.kubernetes.io/control-plane
          operator: Exists
          effect: NoSchedule
        - key: node-role.kubernetes.io/master
          operator: Exists
          effect: NoSchedule
      # No runAsUser: the image names a numeric user, and OpenShift assigns its own.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: manager
          image: localhost/numaresources-operator:0.2.0
          imagePullPolicy: IfNotPresent
          args: ["@/app/launcher/operator"]
          env:
            - name: RELATED_IMAGE_OPERATOR
              value: localhost/numaresources-operator:0.2.0
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
          ports:
            - name: health
              containerPort: 8081
            - name: metrics
              containerPort: 8443
          # The kubelet sends a Warning for each probe that fails, so this one waits until the operator is ready.
          startupProbe:
            exec:
              command: [/opt/java/openjdk/bin/java, "@/app/launcher/await-ready"]
            periodSeconds: 1
            timeoutSeconds: 70
            failureThreshold: 10
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            timeoutSeconds: 5
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            periodSeconds: 20
            timeoutSeconds: 10
          resources:
            requests:
              cpu: 20m
              memory: 512Mi
            limits:
              memory: 1Gi
          volumeMounts:
            - name: metrics-tls
              mountPath: /etc/numaresources/tls
              readOnly: true
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: metrics-tls
          secret:
            secretName: numaresources-metrics-tls
            optional: true
