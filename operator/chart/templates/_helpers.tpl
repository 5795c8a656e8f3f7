{{/* The objects of files/operator.yaml, as JSON with the list under "items". */}}
{{- define "numaresources.objects" -}}
{{- $items := list -}}
{{- range .Files.Get "files/operator.yaml" | splitList "\n---\n" -}}
{{- $items = append $items (fromYaml .) -}}
{{- end -}}
{{- dict "items" $items | toJson -}}
{{- end -}}

{{/* The release's image, with what the values set of it. A tag of one's own replaces the release's digest too. */}}
{{- define "numaresources.image" -}}
{{- $released := .Chart.Annotations.image -}}
{{- $suffix := regexFind "(:[^:/@]+)?(@.+)?$" $released -}}
{{- .Values.image.repository | default (trimSuffix $suffix $released) -}}
{{- if or .Values.image.tag .Values.image.digest -}}
{{- with .Values.image.tag }}:{{ . }}{{ end }}{{ with .Values.image.digest }}@{{ . }}{{ end -}}
{{- else -}}
{{- $suffix -}}
{{- end -}}
{{- end -}}

{{/* The operator's pod template with the values applied, as JSON. */}}
{{- define "numaresources.pod" -}}
{{- $image := include "numaresources.image" . -}}
{{- $values := .Values -}}
{{- range (include "numaresources.objects" . | fromJson).items -}}
{{- if eq .kind "Deployment" -}}
{{- $pod := .spec.template -}}
{{- $container := first $pod.spec.containers -}}
{{- range $container.env -}}
{{- if eq .name "RELATED_IMAGE_OPERATOR" }}{{ $_ := set . "value" $image }}{{ end -}}
{{- end -}}
{{- $_ := mergeOverwrite $container (dict "image" $image "resources" ($values.resources | default dict) "env" (concat $container.env ($values.env | default list))) -}}
{{- $_ = merge $pod.metadata (dict "labels" ($values.podLabels | default dict) "annotations" ($values.podAnnotations | default dict)) -}}
{{- $_ = set $pod.spec "tolerations" (concat $pod.spec.tolerations ($values.tolerations | default list)) -}}
{{- range $field, $value := pick $values "nodeSelector" "affinity" "imagePullSecrets" "priorityClassName" -}}
{{- if $value }}{{ $_ = mergeOverwrite $pod.spec (dict $field $value) }}{{ end -}}
{{- end -}}
{{- toJson $pod -}}
{{- end -}}
{{- end -}}
{{- end -}}
