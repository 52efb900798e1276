{{- include "trimtab.checkFlags" . -}}
{{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/path" "/metrics" "prometheus.io/port" "8085" "prometheus.io/scheme" "http" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "trimtab.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "trimtab.labels" . | nindent 4 }}
spec:
  {{- if kindIs "invalid" .Values.replicaCount }}
  replicas: {{ .Values.observe | ternary 1 2 }}
  {{- else }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  selector:
    matchLabels: {app.kubernetes.io/name: trimtab}
  strategy:
    {{- if .Values.hostNetwork }}
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: trimtab
        {{- include "trimtab.texts" (omit (merge dict .Values.podLabels .Values.commonLabels) "app.kubernetes.io/name") | indent 8 }}
      annotations: {{- include "trimtab.texts" (mergeOverwrite $scrape .Values.podAnnotations) | indent 8 }}
    spec:
      serviceAccountName: {{ include "trimtab.serviceAccountName" . }}
      terminationGracePeriodSeconds: 40
      {{- include "trimtab.placement" . | nindent 6 }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- if not .Values.serviceAccount.automount }}
      automountServiceAccountToken: true
      {{- end }}
      {{- with .Values.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints: {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: trimtab
          {{- include "trimtab.image" . | nindent 10 }}
          args:
            - run
            {{- if ne .Release.Namespace "kube-system" }}
            - --namespace={{ .Release.Namespace }}
            {{- end }}
            {{- if lt (len .Values.scalers) 5 }}
            - --scalers={{ sortAlpha .Values.scalers | join "," }}
            {{- end }}
            {{- if .Values.observe }}
            - --observe
            {{- else if .Values.observeScalers }}
            - --observe-scalers={{ sortAlpha .Values.observeScalers | join "," }}
            {{- end }}
            {{- range .Values.flags }}
            - {{ quote . }}
            {{- end }}
          {{- with .Values.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with .Values.envFrom }}
          envFrom: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: http, containerPort: 8085, protocol: TCP}
            - {name: https, containerPort: 8000, protocol: TCP}
          startupProbe: {{- toYaml .Values.startupProbe | nindent 12 }}
          livenessProbe: {{- toYaml .Values.livenessProbe | nindent 12 }}
          readinessProbe: {{- toYaml .Values.readinessProbe | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          resources:
            {{- if .Values.resources }}
            {{- toYaml .Values.resources | nindent 12 }}
            {{- else }}
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
            {{- end }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 16Mi}
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
