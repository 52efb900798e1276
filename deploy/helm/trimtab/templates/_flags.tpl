{{/* Fails on a flag that the pods would not start with, or that holds a secret. No message quotes a value. */}}
{{- define "trimtab.checkFlags" -}}
{{- $known := .Files.Get "files/flags.yaml" | fromYaml }}
{{- $words := .Values.flags }}
{{- $valueAt := -1 }}
{{- range $at, $word := $words }}
  {{- if ne $at $valueAt }}
    {{- if not (hasPrefix "-" $word) }}{{ fail (printf "flags[%d] is not a flag; write --name=value" $at) }}{{ end }}
    {{- $parts := regexSplit "=" $word 2 }}
    {{- $name := first $parts | trimPrefix "-" | trimPrefix "-" | replace "_" "-" }}
    {{- $flag := get $known $name }}
    {{- if not $flag }}{{ fail (printf "flags: unknown flag --%s; see docs/flags.md" $name) }}{{ end }}
    {{- $value := "true" }}
    {{- $next := slice $words (add1 $at) | first | default "-" }}
    {{- if eq (len $parts) 2 }}
      {{- $value = last $parts }}
    {{- else if and (not $flag.boolean) (not (regexMatch "^--?([A-Za-z]|$)" $next)) }}
      {{- $value = $next }}
      {{- $valueAt = add1 $at | int }}
    {{- end }}
    {{- if not (regexMatch "^([\\w-]+=)?\\$\\(\\w+\\)$" $value) }}
      {{- if or (regexMatch "://.*[@?#]" $value) (and $flag.secret (regexMatch $flag.secret $value)) }}
        {{- fail (printf "flags: --%s would put a secret in the Deployment. Set TRIMTAB_%s from a Secret, with env or envFrom" $name ($name | replace "-" "_" | upper)) }}
      {{- end }}
      {{- if and $flag.pattern (not (regexMatch $flag.pattern $value)) }}{{ fail (printf "flags: --%s %s" $name $flag.otherwise) }}{{ end }}
      {{- if and (eq $name "namespace") (ne $value $.Release.Namespace) }}{{ fail "flags: --namespace must be the release's namespace" }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range .Values.observeScalers }}
  {{- if not (has . $.Values.scalers) }}{{ fail (printf "observeScalers: %s is not among scalers" .) }}{{ end }}
{{- end }}
{{- end }}
