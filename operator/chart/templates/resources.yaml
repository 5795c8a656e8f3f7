{{- range $kind, $resource := dict "NUMAResourcesOperator" .Values.numaResourcesOperator "NUMAResourcesScheduler" .Values.numaResourcesScheduler }}
{{- if $resource.create }}
{{- $spec := deepCopy ($resource.spec | default dict) }}
{{- with $.Values.imagePullSecrets }}{{ $_ := merge $spec (dict "imagePullSecrets" .) }}{{ end }}
---
apiVersion: nodetopology.openshift.io/v1
kind: {{ $kind }}
metadata:
  name: {{ lower $kind }}
spec:
  {{- toYaml $spec | nindent 2 }}
{{- end }}
{{- end }}
