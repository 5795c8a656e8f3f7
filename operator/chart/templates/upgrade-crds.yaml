{{- define "numaresources.hook" -}}
name: numaresources-upgrade-crds
annotations:
  helm.sh/hook: pre-install,pre-upgrade
  helm.sh/hook-weight: {{ quote . }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
{{- if .Values.crds.upgrade }}
{{- $pod := include "numaresources.pod" . | fromJson }}
{{- $container := pick (first $pod.spec.containers) "image" "imagePullPolicy" "securityContext" "terminationMessagePolicy" }}
{{- $_ := merge $container (dict "name" "upgrade-crds" "args" (list "@/app/launcher/upgrade-crds")) }}
{{- $_ = set $container "resources" (dict "requests" (dict "cpu" "20m" "memory" "128Mi") "limits" (dict "memory" "512Mi")) }}
{{- $spec := merge (dict "containers" (list $container) "serviceAccountName" "numaresources-upgrade-crds" "restartPolicy" "Never") (omit $pod.spec "volumes") }}
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: {{ quote .Release.Namespace }}
  {{- include "numaresources.hook" 0 | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "numaresources.hook" 0 | nindent 2 }}
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [numaresourcesoperators.nodetopology.openshift.io, numaresourcesschedulers.nodetopology.openshift.io]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "numaresources.hook" 1 | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: numaresources-upgrade-crds}
subjects:
  - {kind: ServiceAccount, name: numaresources-upgrade-crds, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: {{ quote .Release.Namespace }}
  {{- include "numaresources.hook" 2 | nindent 2 }}
spec:
  backoffLimit: 2
  template:
    metadata:
      {{- dict "labels" (.Values.podLabels | default dict) "annotations" $pod.metadata.annotations | toYaml | nindent 6 }}
    spec:
      {{- toYaml $spec | nindent 6 }}
{{- end }}
