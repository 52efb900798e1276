{{- define "trimtab.fullname" -}}
{{ .Values.fullnameOverride | default .Values.nameOverride | default "trimtab" }}
{{- end }}

{{- define "trimtab.serviceAccountName" -}}
{{ .Values.serviceAccount.name | default (include "trimtab.fullname" .) }}
{{- end }}

{{/* A map as labels or annotations. `--set a=true` gives a boolean, which Kubernetes would refuse. */}}
{{- define "trimtab.texts" -}}
{{- range $key, $value := . }}
{{ $key | quote }}: {{ $value | toString | quote }}
{{- end }}
{{- end }}

{{- define "trimtab.labels" -}}
app.kubernetes.io/name: trimtab
{{- include "trimtab.texts" (omit .Values.commonLabels "app.kubernetes.io/name") }}
{{- end }}

{{- define "trimtab.image" -}}
{{- $image := .Values.image | default dict }}
{{- if kindIs "string" $image -}}
image: {{ $image | quote }}
imagePullPolicy: IfNotPresent
{{- else -}}
{{- $digest := empty $image.digest | ternary "" (print "@" $image.digest) -}}
image: {{ print ($image.repository | default "trimtab") ":" ($image.tag | default .Chart.AppVersion | toString) $digest | quote }}
imagePullPolicy: {{ $image.pullPolicy | default "IfNotPresent" }}
{{- end }}
{{- end }}

{{/* What the controller's pods and the clean-up's have in common. */}}
{{- define "trimtab.placement" -}}
enableServiceLinks: false
securityContext: {{ toJson .Values.podSecurityContext }}
{{- with .Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- with .Values.nodeSelector }}
nodeSelector: {{- include "trimtab.texts" . | indent 2 }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{ toJson . }}
{{- end }}
{{- end }}
