{{- range (include "numaresources.objects" . | fromJson).items }}
{{- if not (has .kind (list "Namespace" "CustomResourceDefinition")) }}
{{- range prepend (.subjects | default list) .metadata }}
{{- if .namespace }}{{ $_ := set . "namespace" $.Release.Namespace }}{{ end }}
{{- end }}
{{- if eq .kind "Deployment" }}{{ $_ := set .spec "template" (include "numaresources.pod" $ | fromJson) }}{{ end }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
