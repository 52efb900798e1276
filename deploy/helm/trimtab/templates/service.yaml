{{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/path" "/metrics" "prometheus.io/port" "8085" "prometheus.io/scheme" "http" -}}
apiVersion: v1
kind: Service
metadata:
  name: trimtab
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "trimtab.labels" . | nindent 4 }}
  annotations: {{- include "trimtab.texts" (mergeOverwrite $scrape .Values.service.annotations) | indent 4 }}
spec:
  type: ClusterIP
  selector: {app.kubernetes.io/name: trimtab}
  ports:
    - {name: http, port: 8085, targetPort: 8085, protocol: TCP}
    - {name: https, port: 443, targetPort: 8000, protocol: TCP}
