{{/* The objects that Quarkus generated, as JSON under `items`. Each template adapts them as `trimtab manifests` does. */}}
{{- define "trimtab.generated" -}}
  {{- $items := list }}
  {{- range regexSplit "(?m)^---$" (.Files.Get "files/generated.yaml") -1 }}
    {{- with fromYaml . }}{{ $items = append $items . }}{{ end }}
  {{- end }}
  {{- toJson (dict "items" $items) }}
{{- end }}
