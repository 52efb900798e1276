{{- /* Merges the chosen scalers' rights into one ClusterRole and one Role. An observer keeps only the reads. */}}
{{- $generated := (include "trimtab.generated" . | fromJson).items }}
{{- range $kind := list "ClusterRole" "Role" }}
  {{- $rules := list }}
  {{- range $part := $generated }}
    {{- $chosen := false }}
    {{- range $.Values.scalers }}
      {{- if contains . (get $part.metadata.labels "trimtab.dev/scalers") }}{{ $chosen = true }}{{ end }}
    {{- end }}
    {{- if and $chosen (eq $part.kind $kind) }}
      {{- range $rule := $part.rules }}
        {{- $verbs := list }}
        {{- range $rule.verbs }}
          {{- $reading := and (has . (list "get" "list" "watch")) (not (has "secrets" (default list $rule.resources))) }}
          {{- if or $reading (not $.Values.observe) }}{{ $verbs = append $verbs . }}{{ end }}
        {{- end }}
        {{- if $verbs }}{{ $rules = append $rules (set $rule "verbs" $verbs) }}{{ end }}
      {{- end }}
    {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: trimtab
  {{- if eq $kind "Role" }}
  namespace: {{ $.Release.Namespace | quote }}
  {{- end }}
  labels:
    app.kubernetes.io/name: trimtab
rules: {{ uniq $rules | toYaml | nindent 2 }}
{{- end }}
