{{- if .Values.serviceMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "trimtab.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "trimtab.labels" . | nindent 4 }}
    {{- include "trimtab.texts" .Values.serviceMonitor.labels | indent 4 }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: trimtab}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      # The series name their objects' namespaces, which must not be replaced by Trimtab's own.
      honorLabels: true
      {{- with .Values.serviceMonitor.authorization }}
      authorization: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
