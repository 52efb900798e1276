{{- /* Everything but the roles, in the release's namespace and with the Deployment set to the values. */}}
{{- $namespace := .Release.Namespace }}
{{- $values := .Values }}
{{- range $object := (include "trimtab.generated" . | fromJson).items }}
  {{- if not (hasKey $object.metadata.labels "trimtab.dev/scalers") }}
    {{- if not (hasPrefix "Cluster" $object.kind) }}{{ $_ := set $object.metadata "namespace" $namespace }}{{ end }}
    {{- range $object.subjects }}{{ $_ := set . "namespace" $namespace }}{{ end }}
    {{- if eq $object.kind "Deployment" }}
      {{- $pod := $object.spec.template.spec }}
      {{- $container := first $pod.containers }}
      {{- $args := $container.args }}
      {{- if ne $namespace "kube-system" }}{{ $args = append $args (print "--namespace=" $namespace) }}{{ end }}
      {{- if lt (len $values.scalers) 5 }}{{ $args = append $args (print "--scalers=" (sortAlpha $values.scalers | join ",")) }}{{ end }}
      {{- if $values.observe }}{{ $args = append $args "--observe" }}{{ $_ := set $object.spec "replicas" 1 }}{{ end }}
      {{- $_ := set $container "args" (concat $args $values.flags) }}
      {{- $_ := set $container "volumeMounts" (concat $container.volumeMounts $values.volumeMounts) }}
      {{- $_ := set $pod "volumes" (concat $pod.volumes $values.volumes) }}
      {{- range $field := list "image" "resources" "env" }}
        {{- with get $values $field }}{{ $_ := set $container $field . }}{{ end }}
      {{- end }}
      {{- range $field := list "nodeSelector" "tolerations" "imagePullSecrets" }}
        {{- with get $values $field }}{{ $_ := set $pod $field . }}{{ end }}
      {{- end }}
    {{- end }}
---
{{ toYaml $object }}
  {{- end }}
{{- end }}
